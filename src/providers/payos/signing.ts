import { hmacHex } from '../wire/crypto.ts';
import { asFields, type Fields } from '../wire/fields.ts';

function sortedEntries(fields: Fields): [string, unknown][] {
  return Object.entries(fields).sort(([a], [b]) => (a < b ? -1 : 1));
}

function withSortedKeys(element: unknown): unknown {
  const fields = asFields(element);
  return fields ? Object.fromEntries(sortedEntries(fields)) : element;
}

function signedText(value: unknown): string {
  if (value === null || value === undefined || value === 'null' || value === 'undefined') return '';
  if (Array.isArray(value)) return JSON.stringify(value.map(withSortedKeys));
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

/** Replies and webhooks sign every key that they carry, so a field that payOS adds later still verifies. */
export function signData(checksumKey: string, data: Fields): string {
  const pairs = sortedEntries(data).map(([name, value]) => `${name}=${signedText(value)}`);
  return hmacHex('sha256', checksumKey, pairs.join('&'));
}

export function signCreate(checksumKey: string, request: Fields): string {
  const { amount, cancelUrl, description, orderCode, returnUrl } = request;
  return signData(checksumKey, { amount, cancelUrl, description, orderCode, returnUrl });
}
