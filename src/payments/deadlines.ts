import { isOpen, type Movement, type Payment, type Refund } from '../model/payment.ts';
import { DAY_MS, type Instant, instant } from '../model/time.ts';
import type { Settings } from '../platform/settings.ts';
import { flagged } from './discrepancies.ts';

export type Timing = Pick<Settings, 'chargeTimeoutMs' | 'paymentExpiryMs' | 'lookupMs' | 'notFoundGraceMs'>;

/** How long after its commit a payment or refund may still be sent. Ample for a commit's answer to arrive. */
const SEND_WINDOW_MS = 3000;

/** The times of something that is about to be sent to a provider. */
export function sendingTimes(
  now: number,
  timing: Timing,
): Pick<Movement, 'sendBy' | 'answerBy' | 'deadlineAt' | 'lookupAt'> {
  const answerBy = now + SEND_WINDOW_MS + timing.chargeTimeoutMs;
  return {
    sendBy: instant(now + SEND_WINDOW_MS),
    answerBy: instant(answerBy),
    deadlineAt: instant(answerBy),
    lookupAt: instant(answerBy + timing.lookupMs),
  };
}

export const NOT_SENT = { sendBy: null, answerBy: null, deadlineAt: null, lookupAt: null };

export function reviewAt({ createdAt }: Movement): Instant {
  return instant(Date.parse(createdAt) + DAY_MS);
}

export function paymentDeadline(payment: Payment): Instant | null {
  if (!isOpen(payment)) return null;
  if (payment.status === 'PENDING') return payment.payUrl ? payment.expiresAt : payment.answerBy;
  return flagged(payment, 'NEEDS_REVIEW') ? null : reviewAt(payment);
}

export function refundDeadline(payment: Payment, refund: Refund): Instant | null {
  if (!isOpen(refund)) return null;
  if (refund.status === 'PENDING') return refund.answerBy;
  return flagged(payment, 'NEEDS_REVIEW', refund.id) ? null : reviewAt(refund);
}

/** Until then, "not found" may only mean that our request, or the customer, has not yet got there. */
export function notFoundIsCertain(last: Instant | null, askedAt: number, timing: Timing): boolean {
  return last !== null && askedAt >= Date.parse(last) + timing.notFoundGraceMs;
}
