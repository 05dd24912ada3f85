import { randomBytes, randomInt } from 'node:crypto';

export type ProviderName = 'vnpay' | 'momo' | 'zalopay' | 'payos';
export type TransactionState = 'open' | 'paid' | 'declined' | 'expired' | 'cancelled';

export interface Transfer {
  id: string;
  amount: number;
}

export interface Refund {
  /** The payment's reference. */
  txnRef: string;
  ref: string;
  id: string;
  amount: number;
  state: 'refunded' | 'refused';
}

/** A merchant's request for money. `echo` holds the fields that its provider repeats in later messages. */
export interface Order {
  txnRef: string;
  amount: number;
  oneTouch: boolean;
  expiresAtMs: number;
  returnUrl: string | null;
  ipnUrl: string | null;
  echo: Record<string, string>;
}

/** What the provider itself knows of one payment. */
export class Transaction {
  readonly createdAt = new Date();
  readonly pageId = randomBytes(16).toString('hex');
  readonly transfers: Transfer[] = [];
  readonly refunds: Refund[] = [];
  /** A try has failed, but the order can still be paid. Only ZaloPay has such a state. */
  lacksFunds = false;
  #state: TransactionState = 'open';

  constructor(
    readonly merchant: Merchant,
    readonly order: Order,
    readonly id: string,
  ) {}

  /** Expiry is read off the clock, so that an open payment costs no timer. */
  get state(): TransactionState {
    return this.#state === 'open' && Date.now() >= this.order.expiresAtMs ? 'expired' : this.#state;
  }

  get charged(): number {
    return this.transfers.reduce((sum, transfer) => sum + transfer.amount, 0);
  }

  get refunded(): number {
    return this.refunds.reduce((sum, refund) => sum + (refund.state === 'refunded' ? refund.amount : 0), 0);
  }

  close(state: Exclude<TransactionState, 'open'>): void {
    this.#state = state;
  }
}

export class Merchant {
  ipnUrl: string | null = null;
  readonly byTxnRef = new Map<string, Transaction>();
  readonly byId = new Map<string, Transaction>();
  readonly refunds = new Map<string, Refund>();
  readonly requestIds = new Set<string>();

  constructor(
    readonly provider: ProviderName,
    readonly id: string,
    public keys: Readonly<Record<string, string>>,
  ) {}

  key(name: string): string {
    return this.keys[name] ?? '';
  }
}

/** Every merchant and transaction of one simulator, in memory. */
export class Books {
  readonly transactions: Transaction[] = [];
  readonly byTxnRef = new Map<string, Transaction>();
  readonly byPageId = new Map<string, Transaction>();
  readonly #merchants = new Map<string, Merchant>();
  /** Beyond 32 bits, like MoMo's, and from a random start, so that a restart does not repeat them. */
  #lastId = randomInt(10 ** 10, 10 ** 13);

  merchant(provider: ProviderName, id: string): Merchant | undefined {
    return this.#merchants.get(`${provider}:${id}`);
  }

  enrol(provider: ProviderName, id: string, keys: Record<string, string>): Merchant {
    const merchant = this.merchant(provider, id) ?? new Merchant(provider, id, keys);
    merchant.keys = keys;
    this.#merchants.set(`${provider}:${id}`, merchant);
    return merchant;
  }

  open(merchant: Merchant, order: Order): Transaction {
    const transaction = new Transaction(merchant, order, this.nextId());
    this.transactions.push(transaction);
    this.byTxnRef.set(order.txnRef, transaction);
    this.byPageId.set(transaction.pageId, transaction);
    merchant.byTxnRef.set(order.txnRef, transaction);
    merchant.byId.set(transaction.id, transaction);
    return transaction;
  }

  takeMoney(transaction: Transaction, amount: number): void {
    transaction.transfers.push({ id: transaction.transfers.length === 0 ? transaction.id : this.nextId(), amount });
  }

  /** A refund of more than is left is refused, whatever `approve` says. */
  refund(transaction: Transaction, ref: string, amount: number, approve: boolean): Refund {
    const possible = amount > 0 && amount <= transaction.charged - transaction.refunded;
    const state = approve && possible ? 'refunded' : 'refused';
    const refund: Refund = { txnRef: transaction.order.txnRef, ref, id: this.nextId(), amount, state };
    transaction.refunds.push(refund);
    transaction.merchant.refunds.set(ref, refund);
    return refund;
  }

  nextId(): string {
    this.#lastId += 1;
    return String(this.#lastId);
  }
}
