import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterAll, afterEach, beforeAll, onTestFinished, vi } from 'vitest';
import type { Attempt, Merchant, Notice, Provider, RefundAttempt } from '../../src/providers/provider.ts';
import { providers } from '../../src/providers/registry.ts';
import type { ProviderName } from '../../src/simulator/books.ts';
import { type Account, type Simulator, startSimulator } from '../../src/simulator/simulator.ts';

export const providerNames = providers.map(({ method }) => method.toLowerCase() as ProviderName);
export const walletCode = '123456789012345600';
export const price = 125_000;

export function present<T>(value: T | null | undefined): T {
  if (value === null || value === undefined) throw new Error('Expected a value');
  return value;
}

/** A local server that lasts for the current test. */
export async function listen(listener: RequestListener): Promise<string> {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export interface Call {
  url: string;
  body: Record<string, unknown>;
}

/** Answers every `fetch` of the current test with `reply`, so that nothing reaches a network. */
export function stubFetch(reply: (call: Call) => object): Call[] {
  const calls: Call[] = [];
  vi.stubGlobal('fetch', async (url: string, init?: RequestInit) => {
    const call = { url, body: JSON.parse(String(init?.body ?? '{}')) };
    calls.push(call);
    return Response.json(reply(call));
  });
  return calls;
}

/** One merchant with one adapter, and the notifications that the adapter has read. */
export class Shop {
  readonly provider: Provider;
  readonly account: Account;
  readonly merchant: Merchant<unknown>;
  readonly notices: Notice[] = [];

  constructor(
    readonly simulator: Simulator,
    name: ProviderName,
    ipnUrl: string,
  ) {
    this.provider = present(providers.find(({ method }) => method.toLowerCase() === name));
    this.account = simulator.newAccount(name);
    simulator.register(name, this.account, ipnUrl);
    this.merchant = {
      credentials: this.provider.credentials.parse(this.account),
      sandbox: true,
      baseUrl: simulator.url,
      publicKey: this.provider.oneTouch ? simulator.publicKey() : null,
      ipnUrl,
      timeoutMs: 31_000,
    };
  }

  attempt(changes: Partial<Attempt> = {}): Attempt {
    const createdAt = changes.createdAt ?? new Date();
    return {
      txnRef: this.provider.newTxnRef(createdAt),
      amount: price,
      oneTouch: false,
      createdAt,
      expiresAt: new Date(createdAt.getTime() + 900_000),
      returnUrl: `${this.merchant.ipnUrl}/return?a=1&b=2`,
      ...changes,
    };
  }

  async link(changes?: Partial<Attempt>): Promise<Attempt & { payUrl: string; linkId: string | null }> {
    const attempt = this.attempt(changes);
    const link = await this.provider.link.create(this.merchant, attempt);
    if (link.state !== 'created') throw new Error(`No link: ${link.code}`);
    return { ...attempt, payUrl: link.payUrl, linkId: link.linkId };
  }

  async paidLink(): Promise<Attempt> {
    const link = await this.link();
    await this.simulator.pay(link.payUrl);
    return link;
  }

  refundOf(payment: Attempt, amount: number): RefundAttempt {
    const refundRef = present(this.provider.refund).newRef(this.merchant.credentials, new Date());
    const transactionId = this.simulator.transaction(payment.txnRef)?.transactionId ?? '1';
    return { refundRef, amount, whole: amount === payment.amount, payment, transactionId };
  }

  lookUp = (attempt: Attempt) => this.provider.lookUp(this.merchant, attempt, null);
  charge = (attempt: Attempt, code = walletCode) =>
    present(this.provider.oneTouch).charge(this.merchant, attempt, code);
  refund = (refund: RefundAttempt) => present(this.provider.refund).send(this.merchant, refund);
  lookUpRefund = (refund: RefundAttempt) => present(this.provider.refund?.lookUp)(this.merchant, refund);

  /** Fires the call's deadline once the provider has the request, so that no test races a clock. */
  async timeOut<T>(started: Promise<unknown>, call: () => Promise<T>): Promise<T> {
    const timers = vi.spyOn(globalThis, 'setTimeout');
    const result = call();
    await started;
    const [expire] = present(timers.mock.calls.find(([, ms]) => ms === this.merchant.timeoutMs));
    timers.mockRestore();
    expire();
    return result;
  }
}

/** Gives a test file one simulator, and each test a way to open its own shop there. */
export function useShops(): (name: ProviderName) => Promise<Shop> {
  let simulator: Simulator;
  beforeAll(async () => {
    simulator = await startSimulator();
  });
  afterEach(() => {
    vi.unstubAllGlobals();
    vi.unstubAllEnvs();
  });
  afterAll(() => simulator.close());

  return async (name) => {
    const ipnUrl = await listen(async (request, response) => {
      const query = request.url?.split('?')[1] ?? '';
      const notice = shop.provider.readIpn(shop.merchant.credentials, { query, body: await text(request) });
      shop.notices.push(notice);
      const reply = shop.provider.answerIpn(notice.kind === 'forged' ? 'forged' : 'recorded');
      response.writeHead(reply.status).end(reply.body);
    });
    const shop = new Shop(simulator, name, ipnUrl);
    return shop;
  };
}
