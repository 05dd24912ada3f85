import type { Books, Transaction } from './books.ts';
import type { IpnDelivery } from './faults.ts';
import type { MerchantReply, Notifier } from './notifier.ts';
import { protocols } from './protocols/registry.ts';
import { openVnpayLink, vnpayPayPath } from './protocols/vnpay.ts';

export const pagePathPrefix = '/pay/';

export interface NotifyOptions {
  ipn?: IpnDelivery;
}

export interface PayOptions extends NotifyOptions {
  /** What is still unpaid, unless given. */
  amount?: number;
  /** Takes the money even though the payment has closed, as a late bank transfer would. */
  force?: boolean;
}

/** Something that a customer could not do, such as paying an expired link. */
export class CustomerError extends Error {}

/** What a customer can do with a payment, from its page or from a test. */
export class Customer {
  constructor(
    private readonly books: Books,
    private readonly notifier: Notifier,
  ) {}

  /** Finds a transaction by its `payUrl` or its reference. Following a VNPay link is what creates one. */
  visit(target: string): Transaction {
    const url = URL.canParse(target) ? new URL(target) : null;
    const found =
      url?.pathname === vnpayPayPath
        ? openVnpayLink(url.searchParams, this.books)
        : url
          ? this.books.byPageId.get(url.pathname.replace(pagePathPrefix, ''))
          : this.books.byTxnRef.get(target);
    if (typeof found === 'object') return found;
    throw new CustomerError(found ?? 'Không tìm thấy giao dịch · No such payment (VNPay needs its link opened first)');
  }

  async pay(target: string, options: PayOptions = {}): Promise<MerchantReply[]> {
    const transaction = options.force ? this.visit(target) : this.#visitOpen(target);
    const unpaid = transaction.order.amount - transaction.charged;
    const amount = options.amount ?? (unpaid > 0 ? unpaid : transaction.order.amount);
    if (!Number.isSafeInteger(amount) || amount < 1) throw new CustomerError('Số tiền không hợp lệ · Invalid amount');
    this.books.takeMoney(transaction, amount);
    if (amount >= unpaid || !protocols[transaction.merchant.provider].partialTransfers) transaction.close('paid');
    return this.notifier.announce(transaction, options.ipn);
  }

  async decline(target: string, options: NotifyOptions = {}): Promise<MerchantReply[]> {
    const transaction = this.#visitOpen(target);
    protocols[transaction.merchant.provider].decline(transaction);
    return this.#announceFailure(transaction, options);
  }

  async expire(target: string, options: NotifyOptions = {}): Promise<MerchantReply[]> {
    const transaction = this.visit(target);
    if (transaction.state !== 'expired') this.#visitOpen(target).close('expired');
    return this.#announceFailure(transaction, options);
  }

  async #announceFailure(transaction: Transaction, { ipn }: NotifyOptions): Promise<MerchantReply[]> {
    const notifies = protocols[transaction.merchant.provider].notifiesFailure(transaction);
    return notifies ? this.notifier.announce(transaction, ipn) : [];
  }

  #visitOpen(target: string): Transaction {
    const transaction = this.visit(target);
    if (transaction.state === 'open') return transaction;
    throw new CustomerError(`Giao dịch đã kết thúc · This payment is already ${transaction.state}`);
  }
}
