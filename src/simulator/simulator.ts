import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import {
  Books,
  type Merchant,
  type ProviderName,
  type Refund,
  type Transaction,
  type TransactionState,
} from './books.ts';
import { Customer, type NotifyOptions, type PayOptions, pagePathPrefix } from './customer.ts';
import { type CallCounts, type Fault, Faults, type Operation, type Pause, type Policy } from './faults.ts';
import { ipnUrlOf, type MerchantReply, Notifier, truthOf } from './notifier.ts';
import type { Claim, Ipn, World } from './protocols/protocol.ts';
import { protocols } from './protocols/registry.ts';
import { str } from './protocols/values.ts';
import { serve } from './requests.ts';
import { WalletKey } from './wallet-key.ts';

export interface SimulatorOptions {
  /** 127.0.0.1 unless given. */
  host?: string;
  /** Any free port unless given. */
  port?: number;
  /** The name by which a customer's browser reaches this machine, if not the one in `url`. */
  publicHost?: string;
}

/** A provider's credentials. Other fields are ignored. */
export type Account = Readonly<Record<string, unknown>>;

export interface TransactionRecord {
  provider: ProviderName;
  merchant: string;
  txnRef: string;
  transactionId: string;
  oneTouch: boolean;
  amount: number;
  state: TransactionState;
  /** Everything taken from the customer, before refunds. */
  charged: number;
  /** In how many transfers the money came. */
  transferCount: number;
  refunded: number;
  refunds: Refund[];
}

function recordOf(transaction: Transaction): TransactionRecord {
  const { merchant, order, id, state, charged, refunded } = transaction;
  return {
    provider: merchant.provider,
    merchant: merchant.id,
    txnRef: order.txnRef,
    transactionId: id,
    oneTouch: order.oneTouch,
    amount: order.amount,
    state,
    charged,
    transferCount: transaction.transfers.length,
    refunded,
    refunds: transaction.refunds.map((refund) => ({ ...refund })),
  };
}

/** VNPay, MoMo, ZaloPay and payOS on one local port. A `target` is a payment's `payUrl` or its `txnRef`. */
export class Simulator {
  readonly #server: Server;
  readonly #books = new Books();
  readonly #faults = new Faults();
  readonly #notifier = new Notifier();
  readonly #walletKey = new WalletKey();
  readonly #customer = new Customer(this.#books, this.#notifier);

  constructor(
    server: Server,
    readonly url: string,
    publicUrl: string,
  ) {
    const world: World = {
      books: this.#books,
      walletKey: this.#walletKey,
      pageUrl: (transaction) => new URL(pagePathPrefix + transaction.pageId, publicUrl).href,
      probe: async (address, ipn) => (await this.#notifier.post(address, ipn)).status,
    };
    const services = { world, faults: this.#faults, notifier: this.#notifier, customer: this.#customer };
    this.#server = server.on('request', (request, response) => void serve(services, request, response));
  }

  /** A new merchant, as the JSON that `chot provider add` reads. */
  newAccount(provider: ProviderName): Record<string, string | number> & { baseUrl: string } {
    const protocol = protocols[provider];
    const [idName, ...secretNames] = protocol.credentialNames;
    const account = {
      [idName]: protocol.newMerchantId(),
      ...Object.fromEntries(secretNames.map((name) => [name, randomBytes(16).toString('hex')])),
      ...(protocol.oneTouch && { publicKey: this.publicKey() }),
      baseUrl: this.url,
    };
    this.register(provider, account);
    return account;
  }

  /** Accepts any credentials. MoMo and ZaloPay use `ipnUrl` only for a request that names no address. */
  register(provider: ProviderName, account: Account, ipnUrl?: string): void {
    const { credentialNames } = protocols[provider];
    const missing = credentialNames.find((name) => str(account[name]) === '');
    if (missing) throw new Error(`A ${provider} account needs ${missing}`);
    const keys = Object.fromEntries(credentialNames.map((name) => [name, str(account[name])]));
    const merchant = this.#books.enrol(provider, str(account[credentialNames[0]]), keys);
    merchant.ipnUrl = ipnUrl ?? merchant.ipnUrl;
  }

  publicKey(): string {
    return this.#walletKey.publicPem();
  }

  /** Opens a payment's page and does nothing there. Until then, VNPay answers "not found". */
  open(target: string): TransactionRecord {
    return recordOf(this.#customer.visit(target));
  }

  /** Resolves with the merchant's replies to the notifications that were sent at once. Rejects if it has closed. */
  pay(target: string, options?: PayOptions): Promise<MerchantReply[]> {
    return this.#customer.pay(target, options);
  }

  /** A ZaloPay link stays payable afterwards, as a real one does. */
  decline(target: string, options?: NotifyOptions): Promise<MerchantReply[]> {
    return this.#customer.decline(target, options);
  }

  expire(target: string, options?: NotifyOptions): Promise<MerchantReply[]> {
    return this.#customer.expire(target, options);
  }

  /** A notification of the payment's result, or of whatever `overrides` claims. The record does not change. */
  buildIpn(target: string, overrides: Partial<Claim> = {}): Ipn {
    const transaction = this.#customer.visit(target);
    return protocols[transaction.merchant.provider].ipn(transaction, { ...truthOf(transaction), ...overrides });
  }

  async sendIpn(target: string, overrides?: Partial<Claim>): Promise<MerchantReply> {
    const url = ipnUrlOf(this.#customer.visit(target));
    if (url === null) throw new Error('This merchant has no IPN address; call register() first');
    return this.#notifier.post(url, this.buildIpn(target, overrides));
  }

  /** Resolves when every notification, delayed ones included, has been answered or has failed. */
  idle(): Promise<void> {
    return this.#notifier.idle();
  }

  /** Scripts this merchant's next call of one kind. Several are used up in order. */
  next(account: Account, operation: Operation, fault: Fault): void {
    this.#faults.script(this.#merchantOf(account), operation, () => fault);
  }

  pauseNext(account: Account, operation: Operation): Pause {
    return this.#faults.pause(this.#merchantOf(account), operation);
  }

  /** Decides the fate of every call that has no script. */
  get policy(): Policy | undefined {
    return this.#faults.policy;
  }

  set policy(policy: Policy | undefined) {
    this.#faults.policy = policy;
  }

  transaction(txnRef: string): TransactionRecord | undefined {
    const transaction = this.#books.byTxnRef.get(txnRef);
    return transaction && recordOf(transaction);
  }

  /** Oldest first, for one merchant or for all. */
  transactions(account?: Account): TransactionRecord[] {
    return Array.from(account ? this.#merchantOf(account).byTxnRef.values() : this.#books.transactions, recordOf);
  }

  /** Counts the correctly signed calls, lost ones included: for one `txnRef`, one merchant, or all. */
  calls(scope?: string | Account): CallCounts {
    return this.#faults.counts(typeof scope === 'object' ? this.#merchantOf(scope) : scope);
  }

  async close(): Promise<void> {
    this.#notifier.close();
    const closed = new Promise((resolve) => this.#server.close(resolve));
    this.#server.closeAllConnections();
    await closed;
  }

  #merchantOf(account: Account): Merchant {
    for (const provider of Object.keys(protocols) as ProviderName[]) {
      const merchant = this.#books.merchant(provider, str(account[protocols[provider].credentialNames[0]]));
      if (merchant) return merchant;
    }
    throw new Error('The simulator does not know this account; call register() first');
  }
}

export async function startSimulator(options: SimulatorOptions = {}): Promise<Simulator> {
  const { host = '127.0.0.1', port = 0 } = options;
  // Longer than a client keeps an idle connection, so that the only broken ones are those a fault asked for.
  const server = createServer({ keepAliveTimeout: 15 * 60_000 });
  await once(server.listen(port, host), 'listening');
  const reachable = ['0.0.0.0', '::'].includes(host) ? '127.0.0.1' : host;
  const url = `http://${reachable.includes(':') ? `[${reachable}]` : reachable}:${(server.address() as AddressInfo).port}`;
  return new Simulator(server, url, Object.assign(new URL(url), { hostname: options.publicHost ?? reachable }).origin);
}
