import { createHmac } from 'node:crypto';
import type { Claim, Json } from './protocol.ts';

export function mac(bits: 256 | 512, secret: string, parts: readonly unknown[], separator: string): string {
  return createHmac(`sha${bits}`, secret).update(parts.map(str).join(separator), 'utf8').digest('hex');
}

/** The secret that signs a notification: the merchant's, unless the claim is to be badly signed. */
export function signingSecret(secret: string, claim: Claim): string {
  return claim.badSignature ? `not-${secret}` : secret;
}

export function str(value: unknown): string {
  return ['string', 'number', 'boolean'].includes(typeof value) ? `${value}` : '';
}

export function isBetween(value: unknown, min: number, max: number): boolean {
  return /^\d+$/.test(str(value)) && Number(value) >= min && Number(value) <= max;
}

export function isHttpUrl(value: unknown): boolean {
  return URL.canParse(str(value)) && ['http:', 'https:'].includes(new URL(str(value)).protocol);
}

export function toQuery(fields: Json): URLSearchParams {
  return new URLSearchParams(Object.entries(fields).map(([name, value]): [string, string] => [name, str(value)]));
}

export function parseJson(source: string): unknown {
  try {
    return JSON.parse(source);
  } catch {
    return undefined;
  }
}

let vietnamClock: Intl.DateTimeFormat | undefined;

/** `yyyy-MM-dd HH:mm:ss` on a clock in Vietnam. Swedish happens to write dates that way. */
export function wallClock(instant: Date | number): string {
  vietnamClock ??= new Intl.DateTimeFormat('sv-SE', {
    timeZone: 'Asia/Ho_Chi_Minh',
    dateStyle: 'short',
    timeStyle: 'medium',
  });
  return vietnamClock.format(instant);
}

/** `yyyyMMddHHmmss` on the same clock. */
export function compactClock(instant: Date | number): string {
  return wallClock(instant).replaceAll(/[-: ]/g, '');
}

/** How far a merchant's clock may be from the provider's. */
export const clockSkewMs = 15 * 60_000;
export const defaultLifetimeMs = 15 * 60_000;
