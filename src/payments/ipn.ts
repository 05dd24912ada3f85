import DataLoader from 'dataloader';
import { z } from 'zod';
import { newId } from '../model/id.ts';
import { id, optional, rawText } from '../model/input.ts';
import type { Instant } from '../model/time.ts';
import type { Database } from '../platform/database.ts';
import { inserter } from '../platform/rows.ts';
import type { Account } from '../providers/accounts.ts';
import type { IpnOutcome, IpnReply, IpnRequest, Notice } from '../providers/provider.ts';
import type { App } from '../write/app.ts';
import { type Command, resultOf } from '../write/command.ts';
import type { Work } from '../write/work.ts';
import { askProvider, lookUpNow } from './look-up.ts';
import { onPayment, type PaymentRef } from './payment-command.ts';
import { settle } from './settle.ts';
import { bookingNeeds, bookStray } from './strays.ts';

export const IPN_BYTES_MAX = 65_536;
export const ipnInput = z.object({
  accountId: id,
  query: optional(rawText(IPN_BYTES_MAX)).describe('The query string, without its "?".'),
  body: optional(rawText(IPN_BYTES_MAX)),
});

type Verified = Notice & { kind: 'verified' };

const receivedIpns = inserter<
  IpnRequest & { id: string; storeId: string; accountId: string; txnRef: string; at: Instant }
>('Ipn');

interface Named extends PaymentRef {
  accountId: string;
  amount: number;
  vouched: number;
  oneTouch: boolean;
  linkId: string | null;
}

/** Notifications come in bursts, so the payments that they name are read together. */
function paymentsByRef(db: Database): DataLoader<{ storeId: string; txnRef: string }, Named | null> {
  return new DataLoader(
    async (keys) => {
      const [{ found }] = await db.$queryRaw<[{ found: string }]>`
        SELECT json_agg((SELECT to_json(p) FROM (
          SELECT "id", "orderId", "accountId", "amount", "vouched", "oneTouch", "linkId" FROM "Payment"
          WHERE "storeId" = k."storeId" AND "txnRef" = k."txnRef") p))::text AS found
        FROM json_to_recordset(${JSON.stringify(keys)}::json) AS k("storeId" uuid, "txnRef" text)`;
      // Left out of the SQL, where it would let a young table's planner pick an index that scans the store.
      return (JSON.parse(found) as (Named | null)[]).map((payment) => (payment?.accountId ? payment : null));
    },
    { cache: false, batchScheduleFn: setImmediate },
  );
}

export class IpnDesk {
  readonly #app: App;
  readonly #payments: ReturnType<typeof paymentsByRef>;

  constructor(app: App) {
    this.#app = app;
    this.#payments = paymentsByRef(app.db);
  }

  /** Answers in the provider's own dialect, and only after what the notification says is committed. */
  async receive(input: z.output<typeof ipnInput>): Promise<IpnReply> {
    const account = await this.#app.accounts.byId(input.accountId);
    if (!account) return { status: 404, contentType: 'text/plain; charset=utf-8', body: 'No such account.' };
    const { provider, merchant } = account;
    const request = { query: input.query ?? '', body: input.body ?? '' };
    const notice = provider.readIpn(merchant.credentials, request);
    if (notice.kind !== 'verified') return provider.answerIpn(notice.kind === 'probe' ? 'recorded' : 'forged');
    const outcome = await this.#record(account, request, notice).catch((err): IpnOutcome => {
      this.#app.log.error({ err, accountId: account.id, txnRef: notice.txnRef }, 'could not record an IPN');
      return 'error';
    });
    return provider.answerIpn(outcome);
  }

  async #record(account: Account, request: IpnRequest, notice: Verified): Promise<IpnOutcome> {
    const app = this.#app;
    const { storeId } = account;
    const { txnRef, report } = notice;
    const actor = await app.sessions.system(storeId);
    const keep = (work: Work): void =>
      work.add(receivedIpns, { id: newId(), storeId, accountId: account.id, txnRef, ...request, at: work.at });

    const payment = await this.#payments.load({ storeId, txnRef });
    if (!payment || !(await this.#speaksFor(account, notice, payment))) {
      resultOf(await app.write(actor, unknownReference(account, notice, keep)));
      return 'unknownReference';
    }

    // A manager may have seen other transfers too, so only the provider's total shows whether money is lacking.
    if (payment.vouched > 0 && report.state === 'transfer' && report.amount < payment.amount)
      await lookUpNow(app, payment.id);

    // A retired account's key may have leaked, so its word on a newer account's payment is only a reason to ask.
    const secondHand = account.retiredAt !== null && payment.accountId !== account.id;
    const unproven = secondHand || (payment.oneTouch && account.provider.oneTouch?.ipnNeedsLookup);
    const command = onPayment('ipn', payment, {
      decide(work, order, stored) {
        keep(work);
        return unproven ? order : settle(work, order, stored, { source: 'IPN', report });
      },
    });
    const { news } = resultOf(await app.write(actor, { ...command, urgent: true }));
    // No worker asks about a payment that has already failed, so without an answer the provider must tell us again.
    if (unproven && (await askProvider(app, { ...payment, storeId, lastCode: null })).state === 'unknown')
      return 'error';
    if (report.state === 'transfer' && report.amount !== payment.amount) return 'wrongAmount';
    return news || unproven ? 'recorded' : 'repeated';
  }

  /** A provider keeps one IPN address per merchant, so news of a payment may come to another of its accounts. */
  async #speaksFor(account: Account, { linkId }: Verified, payment: Named): Promise<boolean> {
    if (linkId && payment.linkId && linkId !== payment.linkId) return false;
    if (payment.accountId === account.id) return true;
    const own = await this.#app.accounts.byId(payment.accountId);
    return own?.method === account.method && own.merchantId === account.merchantId;
  }
}

function unknownReference(
  { method }: Account,
  { txnRef, report }: Verified,
  keep: (work: Work) => void,
): Command<void> {
  const stray = { method, txnRef, subject: report.state === 'transfer' ? report.transactionId : '' };
  const amount = report.state === 'transfer' ? report.amount : 0;
  return {
    name: 'ipn',
    urgent: true,
    alone: true,
    needs: () => bookingNeeds(stray),
    decide(work) {
      keep(work);
      bookStray(work, stray, { source: 'IPN', code: report.code, amount });
    },
  };
}
