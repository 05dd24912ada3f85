import type { Report } from '../../model/report.ts';
import { asFields, type Fields, resultCode, transactionId, wholeNumber } from '../wire/fields.ts';
import { paidReport, transferReport } from '../wire/reports.ts';

export const notFoundCode = '101';

const openStatuses = new Set(['PENDING', 'PROCESSING', 'UNDERPAID']);
const closedStatuses = new Set(['CANCELLED', 'EXPIRED', 'FAILED']);

/** Reads the signed `data` of a query or a cancellation. A link of any status may have received money. */
export function linkReport(link: Fields): Report {
  const code = resultCode(link.status);
  const total = wholeNumber(link.amountPaid);
  if (code === 'PAID') {
    const first = Array.isArray(link.transactions) ? asFields(link.transactions[0]) : null;
    return paidReport(code, total, transactionId(first?.reference));
  }
  if (total === null) return { state: 'unknown', code: `${code} incomplete` };
  if (closedStatuses.has(code)) return { state: 'failed', code, total };
  return openStatuses.has(code) ? { state: 'open', code, total } : { state: 'unknown', code };
}

/** Reads a webhook's signed `data`. The `code` and `success` beside it are unsigned, and are ignored. */
export function webhookReport(transfer: Fields): Report {
  const code = resultCode(transfer.code);
  if (code !== '00' || (transfer.currency || 'VND') !== 'VND') return { state: 'unknown', code };
  return transferReport(code, wholeNumber(transfer.amount), transactionId(transfer.reference));
}
