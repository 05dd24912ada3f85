import { invalid } from '../model/refusal.ts';
import type { Database } from '../platform/database.ts';

/** A refund goes by this number alone, so one copied from the wrong row of a portal would repay another customer. */
export async function requireOwnTransactionId(
  db: Database,
  storeId: string,
  { paymentId, transactionId }: { paymentId: string; transactionId?: string | null },
): Promise<void> {
  if (!transactionId) return;
  const other = await db.payment.findFirst({
    where: { storeId, accountId: { not: null }, transactionId, id: { not: paymentId } },
    select: { txnRef: true },
  });
  if (!other) return;
  throw invalid(
    ['transactionId'],
    `belongs to another payment, ${other.txnRef}.`,
    `là mã giao dịch của khoản thanh toán khác, ${other.txnRef}.`,
  );
}
