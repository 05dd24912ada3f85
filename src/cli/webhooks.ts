import { type Command, InvalidArgumentError } from 'commander';
import { toId } from '../model/id.ts';
import { SetupError } from '../platform/settings.ts';
import { addEndpoint, listEndpoints, replay } from '../webhooks/endpoints.ts';
import type { App } from '../write/app.ts';
import { findStore, JSON_OPTION, type Output, print, STORE_OPTION, withApp } from './command.ts';

function time(text: string): Date {
  if (!/^\d{4}-\d\d-\d\d/.test(text) || Number.isNaN(Date.parse(text)))
    throw new InvalidArgumentError('Write it as 2027-01-31T08:00+07:00.');
  return new Date(text);
}

async function findEndpoint({ db }: App, id: string): Promise<string> {
  const endpoint = await db.webhookEndpoint.findUnique({ where: { id: toId(id) } });
  if (!endpoint) throw new SetupError(`There is no endpoint ${id}. See \`chot webhook list\`.`);
  return endpoint.id;
}

export function addWebhookCommands(program: Command): void {
  const webhook = program.command('webhook').description('send sales, refunds and discrepancies to another system');
  webhook
    .command('add <url>')
    .description('add an endpoint, and print the secret that signs its messages')
    .requiredOption(...STORE_OPTION)
    .option(...JSON_OPTION)
    .action((url: string, options: Output & { store: string }) =>
      withApp(async (app) => {
        await app.accounts.checkKey();
        print(
          await addEndpoint(app.db, app.settings.secretKey, (await findStore(app, options.store)).id, url),
          options,
        );
      }),
    );
  webhook
    .command('list')
    .description("list a store's endpoints, and how their deliveries stand")
    .requiredOption(...STORE_OPTION)
    .option(...JSON_OPTION)
    .action((options: Output & { store: string }) =>
      withApp(async (app) => print(await listEndpoints(app.db, (await findStore(app, options.store)).id), options)),
    );
  webhook
    .command('replay <endpointId>')
    .description('send again, by default whatever was never delivered')
    .option('--event <id>', 'this one event', toId)
    .option('--since <time>', 'every event since this time', time)
    .option(...JSON_OPTION)
    .action((id: string, options: Output & { event?: string; since?: Date }) =>
      withApp(async (app) =>
        print(
          {
            queued: await replay(app.db, await findEndpoint(app, id), { eventId: options.event, since: options.since }),
          },
          options,
        ),
      ),
    );
  webhook
    .command('remove <endpointId>')
    .description('remove an endpoint, with its deliveries')
    .action((id: string) =>
      withApp(
        async (app) => void (await app.db.webhookEndpoint.delete({ where: { id: await findEndpoint(app, id) } })),
      ),
    );
}
