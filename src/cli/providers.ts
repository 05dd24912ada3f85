import type { Command } from 'commander';
import { SetupError } from '../platform/settings.ts';
import { providerOf } from '../providers/accounts.ts';
import { providers } from '../providers/registry.ts';
import { findAccount, findStore, JSON_OPTION, type Output, print, readText, STORE_OPTION, withApp } from './command.ts';

const NAMES = providers.map(({ method }) => method.toLowerCase()).join(', ');

async function readAccount(): Promise<Record<string, unknown>> {
  if (process.stdin.isTTY) console.error('Paste the account as JSON, then press Ctrl-D.');
  const text = await readText('-');
  try {
    const account = JSON.parse(text);
    if (account?.constructor === Object) return account;
  } catch {
    // The parser's own message would quote the credentials.
  }
  throw new SetupError('Standard input must be the account as one JSON object.');
}

export function addProviderCommands(program: Command): void {
  const provider = program
    .command('provider')
    .description("add, list and retire a store's accounts at payment providers");
  provider
    .command('add <provider>')
    .description(`add an account at one of ${NAMES}, read as JSON from standard input; new payments use the newest`)
    .requiredOption(...STORE_OPTION)
    .option(...JSON_OPTION)
    .action(async (name: string, options: Output & { store: string }) => {
      const adapter = providerOf(name.toUpperCase());
      if (!adapter) throw new SetupError(`There is no provider "${name}". There are ${NAMES}.`);
      const account = await readAccount();
      return withApp(async (app) => {
        await app.accounts.checkKey();
        print(await app.accounts.add(await findStore(app, options.store), adapter, account), options);
      });
    });
  provider
    .command('list')
    .description("list a store's accounts, newest first")
    .requiredOption(...STORE_OPTION)
    .option(...JSON_OPTION)
    .action((options: Output & { store: string }) =>
      withApp(async (app) => {
        const accounts = await app.accounts.ofStore((await findStore(app, options.store)).id);
        print(
          accounts.map(({ id, method, merchantId, merchant, retiredAt }) => ({
            accountId: id,
            method,
            merchantId,
            ipnUrl: merchant.ipnUrl,
            retiredAt,
          })),
          options,
        );
      }),
    );
  provider
    .command('retire <accountId>')
    .description('take no new payments through an account; those that it has are still settled and refunded')
    .action((id: string) => withApp(async (app) => app.accounts.retire(await findAccount(app, id))));
}
