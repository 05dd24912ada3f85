import type { Command } from 'commander';
import {
  addDevice,
  createPairingCode,
  newDeviceInput,
  PAIRING_MINUTES,
  pairingUrl,
  revokeDevice,
} from '../access/devices.ts';
import { createStore, storeSettingsInput } from '../access/stores.ts';
import { toId } from '../model/id.ts';
import { name as nameRule, parseInput } from '../model/input.ts';
import { ROLES } from '../model/store.ts';
import { SetupError } from '../platform/settings.ts';
import { findStore, JSON_OPTION, type Output, print, STORE_OPTION, withApp } from './command.ts';

interface DeviceOptions extends Output {
  store: string;
  role: string;
  name: string;
}

function describingDevice(command: Command): Command {
  return command
    .requiredOption(...STORE_OPTION)
    .requiredOption('--role <role>', ROLES.join(', ').toLowerCase(), (role) => role.toUpperCase())
    .requiredOption('--name <name>', 'what history calls it')
    .option(...JSON_OPTION);
}

export function addStoreCommands(program: Command): void {
  const store = program.command('store').description('create and list stores');
  store
    .command('create <name>')
    .description("create a store, and print its id and a manager device's token")
    .option('--sandbox', "use providers' sandboxes or the simulator, never real money")
    .option('--time-zone <zone>', 'by default Asia/Ho_Chi_Minh')
    .option('--day-cutoff-hour <hour>', 'when a new business day begins; by default 4', Number)
    .option(...JSON_OPTION)
    .action((name: string, options: Output & { sandbox?: boolean }) => {
      const settings = parseInput(storeSettingsInput.extend({ name: nameRule }), { ...options, name });
      return withApp(async ({ db }) => print(await createStore(db, options.sandbox ?? false, settings), options), {
        mayCreate: true,
      });
    });
  store
    .command('list')
    .description('list the stores')
    .option(...JSON_OPTION)
    .action((options: Output) =>
      withApp(async ({ db }) => {
        const stores = await db.store.findMany({ orderBy: { id: 'asc' } });
        print(
          stores.map(({ id, name, sandbox, timeZone }) => ({ storeId: id, name, sandbox, timeZone })),
          options,
        );
      }),
    );

  const device = program.command('device').description("add, pair, list and revoke a store's devices");
  describingDevice(device.command('add').description('add a device, and print its token')).action(
    (options: DeviceOptions) =>
      withApp(async (app) => {
        const { id } = await findStore(app, options.store);
        const { device, token } = await addDevice(app.db, id, parseInput(newDeviceInput, options));
        print({ deviceId: device.id, token }, options);
      }),
  );
  describingDevice(
    device.command('pair').description(`print a link that pairs one till within ${PAIRING_MINUTES} minutes`),
  ).action((options: DeviceOptions) =>
    withApp(async (app) => {
      const { id } = await findStore(app, options.store);
      const { code, expiresAt } = await createPairingCode(app.db, id, parseInput(newDeviceInput, options));
      print({ code, url: pairingUrl(app.settings, code), expiresAt }, options);
    }),
  );
  device
    .command('list')
    .description("list a store's devices")
    .requiredOption(...STORE_OPTION)
    .option(...JSON_OPTION)
    .action((options: Output & { store: string }) =>
      withApp(async (app) => {
        const devices = await app.db.device.findMany({
          where: { storeId: (await findStore(app, options.store)).id },
          orderBy: { id: 'asc' },
        });
        print(
          devices.map(({ id, name, role, revokedAt }) => ({ deviceId: id, name, role, revokedAt })),
          options,
        );
      }),
    );
  device
    .command('revoke <deviceId>')
    .description("end a device's token and subscriptions")
    .option('--store <id>', 'revoke it only if it is in this store')
    .option(...JSON_OPTION)
    .action((deviceId: string, options: Output & { store?: string }) =>
      withApp(async ({ db, bus }) => {
        const known = await db.device.findFirst({
          where: { id: toId(deviceId), storeId: options.store && toId(options.store) },
        });
        if (!known) throw new SetupError(`There is no device ${deviceId}. See \`chot device list\`.`);
        const { id, revokedAt } = await revokeDevice(db, bus, known.storeId, known.id);
        print({ deviceId: id, revokedAt }, options);
      }),
    );
}
