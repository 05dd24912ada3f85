import type { RefundReport, Report } from '../../model/report.ts';
import { type Fields, resultCode, transactionId, wholeNumber } from '../wire/fields.ts';
import { paidReport } from '../wire/reports.ts';

const expired = '-54';
const notFound = '-101';
/** One try failed, but the customer can put it right and pay the same order. */
const retriable = new Set('-63 -217 -332 -333 -1330 -1331 -1332 -1333 -1340 -1341 -1342 -1343'.split(' '));
/** A stale wallet code and the customer's refusal end a one-touch charge. A link can still be paid. */
const oneTouchEndings = new Set(['-322', '-329']);
/** A bad field, a bad signature and the rate limit: the request was turned away unread. */
const rejections = new Set(['-401', '-402', '-429']);
const refundRefusals = new Set(['-13', '-14', '-32', notFound]);
const refundFailures = new Set(['0', '-13', '-14', '-32']);

export interface Result {
  state: 'success' | 'failure' | 'processing' | 'unreadable';
  /** Why it failed; empty unless it did. */
  reason: string;
  code: string;
}

export function resultOf(reply: Fields): Result {
  const main = resultCode(reply.return_code);
  const sub = resultCode(reply.sub_return_code);
  const code = sub === '?' ? main : `${main}/${sub}`;
  if (main === '3' || reply.is_processing === true) return { state: 'processing', reason: '', code };
  if (main === '1') return { state: 'success', reason: '', code };
  if (main === '2') return { state: 'failure', reason: sub, code };
  // Errors about the request can come in either field.
  if (rejections.has(main)) return { state: 'failure', reason: main, code };
  return { state: 'unreadable', reason: '', code };
}

/** A charge takes the amount that was signed, so its answer need not repeat it. */
export function chargeReport(reply: Fields, amount: number): Report {
  const { state, reason, code } = resultOf(reply);
  if (state === 'success')
    return paidReport(code, wholeNumber(reply.amount ?? amount), transactionId(reply.zp_trans_id));
  const failed = reason === expired || oneTouchEndings.has(reason) || rejections.has(reason);
  return { state: failed ? 'failed' : 'unknown', code };
}

export function queryReport(reply: Fields, oneTouch: boolean): Report {
  const { state, reason, code } = resultOf(reply);
  if (state === 'success') return paidReport(code, wholeNumber(reply.amount), transactionId(reply.zp_trans_id));
  if (reason === expired) return { state: 'failed', code };
  if (reason === notFound) return { state: 'notFound', code };
  if (oneTouchEndings.has(reason)) return { state: oneTouch ? 'failed' : 'open', code };
  return { state: state === 'processing' || retriable.has(reason) ? 'open' : 'unknown', code };
}

export function refundReport(reply: Fields): RefundReport {
  const { state, reason, code } = resultOf(reply);
  if (state === 'success') return { state: 'refunded', code };
  return { state: refundRefusals.has(reason) || rejections.has(reason) ? 'failed' : 'unknown', code };
}

export function refundQueryReport(reply: Fields): RefundReport {
  const { state, reason, code } = resultOf(reply);
  if (state === 'success') return { state: 'refunded', code };
  if (reason === notFound) return { state: 'notFound', code };
  return { state: refundFailures.has(reason) ? 'failed' : 'unknown', code };
}
