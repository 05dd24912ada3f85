import type { Report } from '../../model/report.ts';
import type { AmountRange, Attempt, IpnReply } from '../provider.ts';

/** For a provider that publishes no limits. It refuses what it will not take, and that is a certain failure. */
export const anyAmount: AmountRange = { min: 1, max: Number.MAX_SAFE_INTEGER };

/** A success that does not say how much arrived, or under which number, is left to a look-up. */
export function transferReport(code: string, amount: number | null, transactionId: string | undefined): Report {
  if (!amount || transactionId === undefined) return { state: 'unknown', code: `${code} incomplete` };
  return { state: 'transfer', code, amount, transactionId };
}

export function paidReport(code: string, total: number | null, transactionId: string | undefined): Report {
  if (!total) return { state: 'unknown', code: `${code} incomplete` };
  return { state: 'paid', code, total, transactionId };
}

export function lifetimeSeconds(attempt: Attempt): number {
  return Math.ceil((attempt.expiresAt.getTime() - attempt.createdAt.getTime()) / 1000);
}

export function jsonReply(status: number, body: object): IpnReply {
  return { status, contentType: 'application/json', body: JSON.stringify(body) };
}
