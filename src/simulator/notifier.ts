import type { Transaction } from './books.ts';
import type { IpnDelivery } from './faults.ts';
import type { Claim, Ipn } from './protocols/protocol.ts';
import { protocols } from './protocols/registry.ts';

/** The merchant's answer to a notification. A `status` of 0 means that there was none. */
export interface MerchantReply {
  status: number;
  body: string;
}

/** MoMo's limit, the only one that a provider publishes. */
const replyTimeoutMs = 15_000;

/** What is true of a transaction, as of its latest transfer. One that is still open reads as a success. */
export function truthOf(transaction: Transaction): Claim {
  const transfer = transaction.transfers.at(-1);
  return {
    success: transfer !== undefined || transaction.state === 'open',
    txnRef: transaction.order.txnRef,
    amount: transfer?.amount ?? transaction.order.amount,
    transactionId: transfer?.id ?? transaction.id,
  };
}

export function ipnUrlOf(transaction: Transaction): string | null {
  return transaction.order.ipnUrl ?? transaction.merchant.ipnUrl;
}

/** Sends notifications, once each. Unlike some real providers it never retries, so a lost one stays lost. */
export class Notifier {
  /** Work under way or waiting for its time, with the way to end it. */
  readonly #pending = new Map<Promise<unknown>, () => void>();
  #closed = false;

  /** Tells the merchant a transaction's result, if its provider would. A delayed notification is not waited for. */
  async announce(transaction: Transaction, delivery: IpnDelivery = 'send'): Promise<MerchantReply[]> {
    const protocol = protocols[transaction.merchant.provider];
    const url = ipnUrlOf(transaction);
    const claim = truthOf(transaction);
    if (url === null || delivery === 'drop' || !(claim.success || protocol.notifiesFailure(transaction))) return [];

    const ipn = protocol.ipn(transaction, claim);
    if (delivery !== 'send' && 'delayMs' in delivery) {
      this.#postLater(url, ipn, delivery.delayMs);
      return [];
    }
    return Promise.all(Array.from({ length: delivery === 'send' ? 1 : delivery.repeat }, () => this.post(url, ipn)));
  }

  post(url: string, ipn: Ipn): Promise<MerchantReply> {
    const connection = new AbortController();
    if (this.#closed) connection.abort();
    const timer = setTimeout(() => connection.abort(), replyTimeoutMs);
    const reply = deliver(url, ipn, connection.signal).finally(() => clearTimeout(timer));
    this.#track(reply, () => connection.abort());
    return reply;
  }

  async idle(): Promise<void> {
    while (this.#pending.size > 0) await Promise.all(this.#pending.keys());
  }

  close(): void {
    this.#closed = true;
    for (const stop of this.#pending.values()) stop();
  }

  #postLater(url: string, ipn: Ipn, delayMs: number): void {
    if (this.#closed) return;
    let stop = (): void => {};
    const due = new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, delayMs);
      stop = () => {
        clearTimeout(timer);
        resolve();
      };
    });
    this.#track(
      due.then(() => this.post(url, ipn)),
      stop,
    );
  }

  #track(work: Promise<unknown>, stop: () => void): void {
    this.#pending.set(work, stop);
    void work.then(() => this.#pending.delete(work));
  }
}

async function deliver(url: string, ipn: Ipn, signal: AbortSignal): Promise<MerchantReply> {
  try {
    const address = ipn.query === '' ? url : `${url}${url.includes('?') ? '&' : '?'}${ipn.query}`;
    const post = { method: 'POST', headers: { 'content-type': 'application/json' }, body: ipn.body };
    const response = await fetch(address, { ...(ipn.body !== '' && post), redirect: 'manual', signal });
    return { status: response.status, body: await response.text() };
  } catch {
    return { status: 0, body: '' };
  }
}
