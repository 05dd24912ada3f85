import type { RefundReport, Report } from '../../model/report.ts';
import { contradicts, type Fields, resultCode, transactionId, wholeNumber } from '../wire/fields.ts';
import { paidReport, transferReport } from '../wire/reports.ts';

export const notFoundCode = '42';

/** 9000 is "authorised", which is paid because every request asks for automatic capture. */
const paidCodes = new Set(['0', '9000']);
const waitingCodes = new Set(['1000', '7000', '7002', '8000']);
const declineCodes = new Set('98 1001 1002 1003 1004 1005 1006 1007 1017 1026 2019 4001 4002 4100'.split(' '));
/** About the request itself. They end a charge or a refund, and say nothing in answer to a query. */
const rejectionCodes = new Set(['10', '11', '12', '13', '20', '21', '22', '45', '47']);
const refundFailureCodes = new Set(['1080', '1081', '1088']);

function unpaidReport(code: string): Report {
  if (declineCodes.has(code)) return { state: 'failed', code };
  return { state: waitingCodes.has(code) ? 'open' : 'unknown', code };
}

export function ipnReport(ipn: Fields): Report {
  const code = resultCode(ipn.resultCode);
  if (paidCodes.has(code)) return transferReport(code, wholeNumber(ipn.amount), transactionId(ipn.transId));
  return unpaidReport(code);
}

/** A charge takes the amount that was signed, so its answer need not repeat it. */
export function chargeReport(reply: Fields, amount: number): Report {
  const code = resultCode(reply.resultCode);
  if (paidCodes.has(code)) return paidReport(code, wholeNumber(reply.amount ?? amount), transactionId(reply.transId));
  return { state: declineCodes.has(code) || rejectionCodes.has(code) ? 'failed' : 'unknown', code };
}

export function queryReport(reply: Fields, lastCode: string | null): Report {
  const code = resultCode(reply.resultCode);
  if (paidCodes.has(code)) return paidReport(code, wholeNumber(reply.amount), transactionId(reply.transId));
  if (code === notFoundCode) return { state: 'notFound', code };
  // MoMo calls its "unknown error" final, but once it may be the query's own failure.
  if (code === '99' && lastCode === code) return { state: 'failed', code };
  return unpaidReport(code);
}

/** Reads the answer to a refund, or the refund's entry in `refundTrans`. */
export function refundReport(result: Fields, amount: number): RefundReport {
  const code = resultCode(result.resultCode);
  if (code === '0') {
    return contradicts(result, { amount }) ? { state: 'unknown', code: '0 mismatch' } : { state: 'refunded', code };
  }
  return { state: refundFailureCodes.has(code) || rejectionCodes.has(code) ? 'failed' : 'unknown', code };
}
