import { createPublicKey } from 'node:crypto';
import { z } from 'zod';
import { ACCESS_TOPIC, announceAccess } from '../access/sessions.ts';
import type { ProviderAccount } from '../generated/prisma/client.ts';
import type { Bus } from '../live/bus.ts';
import { newId } from '../model/id.ts';
import { parseInput, percent } from '../model/input.ts';
import { invalid } from '../model/refusal.ts';
import type { Store } from '../model/store.ts';
import type { Database } from '../platform/database.ts';
import { Recent } from '../platform/recent.ts';
import { seal, unseal } from '../platform/secrets.ts';
import { publicUrl, type Settings } from '../platform/settings.ts';
import type { Merchant, Provider } from './provider.ts';
import { providers } from './registry.ts';

export interface Account extends Omit<ProviderAccount, 'credentials'> {
  provider: Provider;
  merchant: Merchant<unknown>;
}

export function providerOf(method: string): Provider | undefined {
  return providers.find((provider) => provider.method === method);
}

const options = z.object({
  publicKey: z.string().nullish(),
  baseUrl: z.url({ protocol: /^https?$/ }).nullish(),
  feePercent: percent.nullish(),
  feeFixed: z.int().min(0).max(1_000_000).nullish(),
  lookupGapSeconds: z.number().min(0).max(86_400).nullish(),
});

/** Providers hand the key out as bare base64 or as PEM. */
function toPem(key: string): string {
  try {
    const der = Buffer.from(key.replace(/-----[A-Z ]+-----/g, ''), 'base64');
    const type = key.includes('BEGIN RSA PUBLIC KEY') ? 'pkcs1' : 'spki';
    return createPublicKey({ key: der, format: 'der', type }).export({ format: 'pem', type: 'spki' }).toString();
  } catch {
    throw invalid(['publicKey'], 'is not an RSA public key, in PEM or base64.', 'không phải khoá công khai RSA.');
  }
}

/** Stores' accounts at providers. Credentials are decrypted here and go only to the adapters. */
export class Accounts {
  readonly #db: Database;
  readonly #bus: Bus;
  readonly #settings: Settings;
  readonly #ofStore = new Recent((storeId) => this.#read({ storeId }));
  readonly #byId = new Recent(async (id) => (await this.#read({ id }))[0]);

  constructor(db: Database, bus: Bus, settings: Settings) {
    this.#db = db;
    this.#bus = bus;
    this.#settings = settings;
    const forget = async (): Promise<void> => {
      this.#ofStore.clear();
      this.#byId.clear();
    };
    bus.on(ACCESS_TOPIC, { take: forget, hear: forget, sweep: async () => {} });
  }

  /** Newest first, retired ones included. */
  ofStore(storeId: string): Promise<Account[]> {
    return this.#ofStore.get(storeId);
  }

  /** The account that takes the store's new payments, for each provider that has one. */
  async inUse(storeId: string): Promise<Account[]> {
    const live = (await this.ofStore(storeId)).filter(({ retiredAt }) => !retiredAt);
    return providers.flatMap(({ method }) => live.find((account) => account.method === method) ?? []);
  }

  byId(id: string): Promise<Account | undefined> {
    return this.#byId.get(id);
  }

  async add(
    store: Store,
    provider: Provider,
    json: Record<string, unknown>,
  ): Promise<{ accountId: string; ipnUrl: string }> {
    const credentials = parseInput(provider.credentials, json);
    const stray = Object.keys(json).find((key) => !(key in options.shape) && !(key in (credentials as object)));
    if (stray) throw invalid([stray], `is not a setting of ${provider.method}.`, 'không phải thiết lập của cổng này.');
    const given = parseInput(options, json);
    if (given.baseUrl && !store.sandbox) {
      throw invalid(
        ['baseUrl'],
        "a real store talks only to the provider's own hosts.",
        'chỉ dùng cho cửa hàng thử nghiệm.',
      );
    }
    const merchantId = provider.merchantId(credentials);
    if (provider.oneIpnAddress && !store.sandbox) await this.#requireUnshared(store, provider.method, merchantId);
    const id = newId();
    await this.#db.providerAccount.create({
      data: {
        id,
        storeId: store.id,
        method: provider.method,
        merchantId,
        credentials: seal(this.#settings.secretKey, id, JSON.stringify(credentials)),
        publicKey: given.publicKey ? toPem(given.publicKey) : null,
        baseUrl: given.baseUrl,
        feeRate: given.feePercent ?? 0,
        feeFixed: given.feeFixed ?? 0,
        lookupGapSeconds: given.lookupGapSeconds ?? provider.lookupGapSeconds,
      },
    });
    await announceAccess(this.#bus, store.id);
    return { accountId: id, ipnUrl: this.#ipnUrl(provider.method, id) };
  }

  /** It takes no new payments. Those that it has are still looked up, notified and refunded through it. */
  async retire({ id, storeId }: Account): Promise<void> {
    await this.#db.providerAccount.updateMany({ where: { id, retiredAt: null }, data: { retiredAt: new Date() } });
    await announceAccess(this.#bus, storeId);
  }

  /** A server with the wrong key would refuse every IPN, so it had better not start. */
  async checkKey(): Promise<void> {
    const row = await this.#db.providerAccount.findFirst();
    if (row) unseal(this.#settings.secretKey, row.id, row.credentials);
  }

  /** One store would get the other's notifications, and book that money a second time as owed. */
  async #requireUnshared(store: Store, method: string, merchantId: string): Promise<void> {
    const [other] = await this.#db.$queryRaw<{ id: string; storeId: string }[]>`
      SELECT a."id", a."storeId" FROM "ProviderAccount" a JOIN "Store" s ON s."id" = a."storeId"
      WHERE a."method" = ${method} AND a."merchantId" = ${merchantId} AND a."retiredAt" IS NULL
        AND s."id" <> ${store.id}::uuid AND NOT s."sandbox" LIMIT 1`;
    if (!other) return;
    throw invalid(
      [],
      `Store ${other.storeId} already uses ${merchantId}, and ${method} notifies only one address for it. Get this store credentials of its own, or retire account ${other.id}.`,
      `Cửa hàng khác đang dùng ${merchantId}. Mỗi cửa hàng cần một tài khoản ${method} riêng.`,
    );
  }

  #ipnUrl(method: string, id: string): string {
    return `${publicUrl(this.#settings)}/ipn/${method.toLowerCase()}/${id}`;
  }

  async #read(where: { id: string } | { storeId: string }): Promise<Account[]> {
    const rows = await this.#db.providerAccount.findMany({ where, orderBy: { id: 'desc' } });
    if (!rows[0]) return [];
    const { sandbox } = await this.#db.store.findUniqueOrThrow({ where: { id: rows[0].storeId } });
    return rows.map(({ credentials, ...row }) => ({
      ...row,
      provider: providerOf(row.method) as Provider,
      merchant: {
        credentials: JSON.parse(unseal(this.#settings.secretKey, row.id, credentials)),
        sandbox,
        baseUrl: row.baseUrl,
        publicKey: row.publicKey,
        ipnUrl: this.#ipnUrl(row.method, row.id),
        timeoutMs: this.#settings.chargeTimeoutMs,
      },
    }));
  }
}
