export type Locale = 'VI' | 'EN';
export type Message = Record<Locale, string>;

/** Without case, accents or extra spaces: "Cà phê  sữa Đá" becomes "ca phe sua da". Ð is often typed for Đ. */
export function fold(text: string): string {
  return text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase().replace(/[đð]/g, 'd').replace(/\s+/g, ' ').trim();
}

const TONES = /\u0300|\u0301|\u0303|\u0309|\u0323/g;

/**
 * Equal for texts that a person reads as the same: case, spacing and where the tone mark sits ("hoà", "hòa") do not
 * count. Accents do, since "bò" is beef and "bơ" is butter.
 */
export function asRead(text: string): string {
  const words = text.normalize('NFD').toLowerCase().trim().split(/\s+/);
  return words.map((word) => word.replace(TONES, '') + (word.match(TONES)?.join('') ?? '')).join(' ');
}
