// What the passing of time does. It releases only HELD stock, and fails only a link that nobody saw.
import type { Order } from '../model/order.ts';
import { type Movement, type Payment, withPayment } from '../model/payment.ts';
import { hasPassed } from '../model/time.ts';
import { expireHold } from '../orders/abandon.ts';
import type { DueWork } from '../platform/due-work.ts';
import type { App } from '../write/app.ts';
import { type Command, resultOf } from '../write/command.ts';
import type { Work } from '../write/work.ts';
import { paymentDeadline } from './deadlines.ts';
import { flagOnce } from './discrepancies.ts';
import { onPayment, type PaymentRef, paymentIn } from './payment-command.ts';
import { NEVER_SENT } from './sending.ts';
import { settle } from './settle.ts';
import { settleRefund } from './settle-refund.ts';

const NO_WORD = { state: 'unknown', code: 'no-answer' } as const;

function paymentOverdue(work: Work, order: Order, payment: Payment): Order {
  if (payment.status === 'PENDING') {
    const unseenLink = !payment.oneTouch && payment.payUrl === null;
    return settle(work, order, payment, { source: 'CLOCK', report: unseenLink ? NEVER_SENT : NO_WORD });
  }
  const evidence = { source: 'CLOCK', code: 'open-for-a-day', amount: null } as const;
  const reviewed = flagOnce(work, payment, { kind: 'NEEDS_REVIEW', amount: payment.amount, evidence });
  return withPayment(order, { ...reviewed, deadlineAt: paymentDeadline(reviewed) });
}

export function passDeadlines(payment: PaymentRef): Command<unknown> {
  return onPayment('passDeadline', payment, {
    decide(work, order, stored) {
      const overdue = ({ deadlineAt }: Movement): boolean => hasPassed(deadlineAt, work.now);
      return stored.refunds
        .filter(overdue)
        .reduce(
          (next, refund) => settleRefund(work, next, paymentIn(next, stored.id), refund, 'CLOCK', NO_WORD),
          overdue(stored) ? paymentOverdue(work, order, stored) : order,
        );
    },
  });
}

interface Due {
  storeId: string;
  orderId: string;
  paymentId: string | null;
}

/**
 * These need no lease: each is one command, which finds nothing to do if another instance was first. Rows that this
 * instance is still waiting on are left out, so that a locked order does not hide the rest.
 */
export function clock(app: App): DueWork<Due> {
  return {
    name: 'deadlines',
    inFlightMax: 200,
    claim(limit, running) {
      const now = new Date();
      return app.db.$queryRaw`
        SELECT * FROM (
          SELECT "storeId", "id" AS "orderId", NULL::uuid AS "paymentId" FROM "SaleOrder" WHERE "holdExpiresAt" <= ${now}
          UNION ALL SELECT "storeId", "orderId", "id" FROM "Payment" WHERE "deadlineAt" <= ${now}
          UNION ALL SELECT "storeId", "orderId", "paymentId" FROM "Refund" WHERE "deadlineAt" <= ${now}) due
        WHERE "orderId" <> ALL (${running.map(({ orderId }) => orderId)}::uuid[]) LIMIT ${limit}`;
    },
    async handle({ storeId, orderId, paymentId }) {
      const command = paymentId ? passDeadlines({ id: paymentId, orderId }) : expireHold(orderId);
      resultOf(await app.write(await app.sessions.system(storeId), command));
    },
  };
}
