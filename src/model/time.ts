import { TZDate } from '@date-fns/tz';

/** An ISO 8601 time. PostgreSQL and JavaScript spell these differently, so compare them parsed. */
export type Instant = string;
/** A business day, as `2027-01-31`. */
export type Day = string;

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

export function instant(ms: number): Instant {
  return new Date(ms).toISOString();
}

export function hasPassed(time: Instant | null, now: number): boolean {
  return time !== null && Date.parse(time) <= now;
}

export interface Calendar {
  timeZone: string;
  dayCutoffHour: number;
}

/** Until the cut-off hour, a sale still belongs to the day before. */
export function businessDay(ms: number, { timeZone, dayCutoffHour }: Calendar): Day {
  const local = new TZDate(ms, timeZone);
  const shifted = Date.UTC(local.getFullYear(), local.getMonth(), local.getDate(), local.getHours() - dayCutoffHour);
  return instant(shifted).slice(0, 10);
}

/** A span of time that holds these days in any zone and with any cut-off, for an index to narrow a search. */
export function spanAround(from: Day, to: Day): [Date, Date] {
  return [new Date(Date.parse(from) - DAY_MS), new Date(Date.parse(to) + 3 * DAY_MS)];
}
