// The sandbox café that a first start makes, and the simulator that it is paid through.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createPairingCode, PAIRING_MINUTES, pairingUrl } from '../access/devices.ts';
import { announceAccess } from '../access/sessions.ts';
import { publicUrl } from '../platform/settings.ts';
import { providers } from '../providers/registry.ts';
import type { ProviderName } from '../simulator/books.ts';
import { type Simulator, startSimulator } from '../simulator/simulator.ts';
import type { App } from '../write/app.ts';
import { createCafe } from './cafe.ts';

/** The simulator keeps nothing between starts, so the café's accounts are pointed at the new one. */
async function connectAccounts(app: App, storeId: string, simulator: Simulator): Promise<void> {
  const { store } = await app.sessions.system(storeId);
  for (const provider of providers) {
    const name = provider.method.toLowerCase() as ProviderName;
    const accounts = (await app.accounts.ofStore(storeId)).filter(({ method }) => method === provider.method);
    if (accounts.length === 0)
      await app.accounts.add(store, provider, { ...simulator.newAccount(name), feePercent: 1.1, lookupGapSeconds: 0 });
    const first = (await app.accounts.ofStore(storeId)).findLast(({ method }) => method === provider.method);
    if (!first) continue;
    simulator.register(name, first.merchant.credentials as Record<string, unknown>, first.merchant.ipnUrl);
    const data = { baseUrl: simulator.url, publicKey: provider.oneTouch ? simulator.publicKey() : null };
    await app.db.providerAccount.update({ where: { id: first.id }, data });
  }
  await announceAccess(app.bus, storeId);
}

/** Makes the café if the private database has no store at all. Where there is no café, nothing is started. */
export async function openSandbox(app: App): Promise<Simulator | undefined> {
  const { settings } = app;
  const marker = join(settings.dataDir, 'sandbox.json');
  if ((await app.db.store.count()) === 0) writeFileSync(marker, JSON.stringify(await createCafe(app)), { mode: 0o600 });
  if (!existsSync(marker)) return undefined;
  const { storeId, token } = JSON.parse(readFileSync(marker, 'utf8'));

  const address = publicUrl(settings);
  const simulator = await startSimulator({ host: settings.host, publicHost: new URL(address).hostname });
  await connectAccounts(app, storeId, simulator);
  const { code } = await createPairingCode(app.db, storeId, { name: 'Máy chính', role: 'MANAGER' });
  console.log(`
  Chốt is running, with a sandbox café whose payments go to a simulator.

  Till       ${pairingUrl(settings, code)}
             (pairs one screen, within ${PAIRING_MINUTES} minutes; a paired screen just opens ${address})
  GraphiQL   ${address}/graphql
  Token      ${token}
  Store      ${storeId}
  Simulator  ${simulator.url}
`);
  return simulator;
}
