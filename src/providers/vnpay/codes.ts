import type { RefundReport, Report } from '../../model/report.ts';
import { type Fields, resultCode, text, transactionId, wholeNumber } from '../wire/fields.ts';
import { paidReport, transferReport } from '../wire/reports.ts';

export const notFoundCode = '91';

const declineCodes = new Set(['05', '06', '09', '10', '11', '12', '13', '24', '51', '65', '75', '79', '99']);
const paidStatuses = new Set(['00', '10', '20']);
const failedStatuses = new Set(['02', '08', '11']);
/** A reversal and suspected fraud. In both, the bank has debited the customer. */
const reviewStatuses = new Set(['04', '07']);
const refundRejections = new Set(['02', '03', '16', notFoundCode, '93', '95', '97']);
/** 05 and 06 mean "accepted". VNPay reports nothing later, so there is nothing to wait for. */
const refundedStatuses = new Set(['00', '05', '06']);

function resultOf(fields: Fields): { response: string; status: string; code: string } {
  const response = resultCode(fields.vnp_ResponseCode);
  const status = resultCode(fields.vnp_TransactionStatus);
  return { response, status, code: status === '?' ? response : `${response}/${status}` };
}

/** The wire carries đồng times 100. */
function amountOf(fields: Fields): number | null {
  const hundredths = wholeNumber(fields.vnp_Amount);
  return hundredths !== null && hundredths % 100 === 0 ? hundredths / 100 : null;
}

export function ipnReport(ipn: Fields): Report {
  const { response, status, code } = resultOf(ipn);
  if (code === '00/00') return transferReport(code, amountOf(ipn), transactionId(ipn.vnp_TransactionNo));
  if (response === '07' || reviewStatuses.has(status)) return { state: 'review', code };
  return { state: declineCodes.has(response) && failedStatuses.has(status) ? 'failed' : 'unknown', code };
}

export function queryReport(reply: Fields): Report {
  const { response, status, code } = resultOf(reply);
  if (response === notFoundCode) return { state: 'notFound', code };
  // Response 00 says only that the query worked, and a record of type 02 or 03 describes a refund.
  if (response !== '00' || !['01', ''].includes(text(reply.vnp_TransactionType))) return { state: 'unknown', code };
  if (paidStatuses.has(status)) return paidReport(code, amountOf(reply), transactionId(reply.vnp_TransactionNo));
  if (failedStatuses.has(status)) return { state: 'failed', code };
  if (reviewStatuses.has(status)) return { state: 'review', code };
  return { state: status === '01' ? 'open' : 'unknown', code };
}

export function refundReport(reply: Fields, amount: number): RefundReport {
  const { response, status, code } = resultOf(reply);
  if (refundRejections.has(response) || code === '00/09') return { state: 'failed', code };
  const refunded = response === '00' && refundedStatuses.has(status) && amountOf(reply) === amount;
  return { state: refunded ? 'refunded' : 'unknown', code };
}
