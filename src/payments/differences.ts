// Records where a statement and the books differ, and where they no longer do.
import { type Discrepancy, type DiscrepancyKind, statedIn } from '../model/discrepancy.ts';
import { type Payment, standing, withPayment } from '../model/payment.ts';
import type { Command } from '../write/command.ts';
import type { Work } from '../write/work.ts';
import { type Finding, flagOnce, unflag } from './discrepancies.ts';
import { onPayment, type PaymentRef } from './payment-command.ts';
import { flagStray, strayKey, strays } from './strays.ts';

export interface Difference {
  kind: DiscrepancyKind;
  txnRef: string;
  paymentId: string | null;
  ours: number;
  theirs: number;
}

type Recording = Command<{ news: boolean }>;

function reconciling(payment: PaymentRef, change: (work: Work, stored: Payment) => Payment): Recording {
  return onPayment('reconcile', payment, {
    decide(work, order, stored) {
      const next = change(work, stored);
      return next === stored ? order : withPayment(order, next);
    },
  });
}

export function recordDifference(
  method: string,
  { kind, txnRef, ours, theirs }: Difference,
  payment?: PaymentRef,
): Recording {
  const finding: Finding = {
    kind,
    amount: Math.abs(theirs - ours),
    evidence: { source: 'STATEMENT', code: `ours ${ours}`, amount: theirs },
  };
  // The same figure again is not news, but another figure is.
  const subject = String(theirs);
  if (payment) return reconciling(payment, (work, stored) => flagOnce(work, stored, finding, subject));
  const stray = { method, txnRef, subject };
  return {
    name: 'reconcile',
    needs: () => [[strays, [strayKey(kind, stray)]]],
    decide: (work) => ({ news: flagStray(work, stray, finding) }),
  };
}

/** A report of outright failure may be of a reversal, later than the statement, so that one stays open. */
function doubtsTheAmount(discrepancy: Discrepancy): boolean {
  const { kind } = discrepancy;
  return kind === 'STATEMENT_AMOUNT' || (kind === 'FAILED_AFTER_PAID' && statedIn(discrepancy) > 0);
}

/** Closes the doubts about a payment that a statement answers by listing it at this amount. */
export function recordListed(payment: PaymentRef, amount: number): Recording {
  return reconciling(payment, (work, stored) =>
    unflag(
      work,
      stored,
      (doubt) => doubt.kind === 'MISSING_IN_STATEMENT' || (amount === standing(stored) && doubtsTheAmount(doubt)),
    ),
  );
}
