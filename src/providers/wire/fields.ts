/** A JSON object from a provider. Nothing is known about its values until they are read. */
export type Fields = Readonly<Record<string, unknown>>;

export function asFields(value: unknown): Fields | null {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Fields) : null;
}

export function parseFields(json: string): Fields | null {
  try {
    return asFields(JSON.parse(json));
  } catch {
    return null;
  }
}

/** Providers send one field as a number here and as a string there. Anything else reads as empty. */
export function text(value: unknown): string {
  return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
}

/** A whole number, zero included, that a double holds exactly. */
export function wholeNumber(value: unknown): number | null {
  const digits = text(value);
  return /^\d{1,16}$/.test(digits) && Number.isSafeInteger(Number(digits)) ? Number(digits) : null;
}

/** A result code. Codes are stored and logged, so whatever else a provider puts there is left out. */
export function resultCode(value: unknown): string {
  const code = text(value);
  return /^(-?\d{1,6}|[A-Z]{1,12})$/.test(code) ? code : '?';
}

/** A provider's number for a transaction. VNPay, MoMo and ZaloPay write 0 when there is none. */
export function transactionId(value: unknown): string | undefined {
  const id = text(value);
  return id === '' || id === '0' ? undefined : id;
}

/** Whether a reply is about something else. A field that it leaves out contradicts nothing. */
export function contradicts(reply: Fields, expected: Readonly<Record<string, string | number>>): boolean {
  return Object.entries(expected).some(([name, value]) => ![String(value), ''].includes(text(reply[name])));
}
