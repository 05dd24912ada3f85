/** The protocols define their clock as UTC+7, so no time zone database is involved. */
const offsetMs = 7 * 60 * 60 * 1000;

/** `yyyyMMddHHmmss` in Vietnam, whatever the host's zone. */
export function vietnamTimestamp(instant: Date): string {
  return new Date(instant.getTime() + offsetMs).toISOString().slice(0, 19).replace(/\D/g, '');
}

/** `yyMMdd` in Vietnam. */
export function vietnamDay(instant: Date): string {
  return vietnamTimestamp(instant).slice(2, 8);
}
