import { computed, effect } from '@preact/signals';
import { stored } from '../api/stored.ts';

type Locale = 'VI' | 'EN';
export type Wording = readonly [english: string, vietnamese: string];

const chosen = stored<Locale>('locale');
export const locale = computed(() => chosen.value ?? 'VI');

effect(() => {
  document.documentElement.lang = locale.value.toLowerCase();
});

export function switchLanguage(): void {
  chosen.value = locale.value === 'VI' ? 'EN' : 'VI';
}

/** Both wordings stand where they are used, so neither can be missing. A component that calls this follows the switch. */
export function t(english: string, vietnamese: string): string {
  return locale.value === 'VI' ? vietnamese : english;
}

/** A message from the server. */
export function say(message: Record<Locale, string | null>): string {
  return message[locale.value] ?? '';
}
