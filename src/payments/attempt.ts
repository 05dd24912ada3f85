import { formatMoney } from '../model/money.ts';
import { invalid } from '../model/refusal.ts';
import { publicUrl, type Settings } from '../platform/settings.ts';
import type { AmountRange, Attempt } from '../providers/provider.ts';

type Time = string | Date;

export interface AttemptFacts {
  id: string;
  txnRef: string;
  amount: number | bigint;
  oneTouch: boolean;
  createdAt: Time;
  expiresAt: Time | null;
  answerBy: Time | null;
}

/** A stored payment as its adapter sees it. */
export function attemptOf(settings: Settings, payment: AttemptFacts): Attempt {
  return {
    txnRef: payment.txnRef,
    amount: Number(payment.amount),
    oneTouch: payment.oneTouch,
    createdAt: new Date(payment.createdAt),
    expiresAt: new Date(payment.expiresAt ?? payment.answerBy ?? payment.createdAt),
    returnUrl: `${publicUrl(settings)}/return/${payment.id}`,
  };
}

export function requireInRange(method: string, amount: number, { min, max }: AmountRange): void {
  if (amount > max) {
    const most = formatMoney(max);
    throw invalid(
      ['amount'],
      `${method} moves at most ${most} this way.`,
      `${method} chỉ nhận tối đa ${most}.`,
      'AMOUNT_TOO_HIGH',
    );
  }
  if (amount < min) {
    const least = formatMoney(min);
    throw invalid(['amount'], `${method} moves at least ${least}.`, `${method} chỉ nhận từ ${least}.`);
  }
}
