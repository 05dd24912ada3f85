import { type Signal, signal } from '@preact/signals';

/** A setting of this browser that outlives a reload. Its other tabs follow. */
export function stored<Value extends string>(name: string): Signal<Value | null> {
  const key = `chot.${name}`;
  const read = (): Value | null => localStorage.getItem(key) as Value | null;
  const setting = signal(read());
  setting.subscribe((value) => (value === null ? localStorage.removeItem(key) : localStorage.setItem(key, value)));
  addEventListener('storage', () => {
    setting.value = read();
  });
  return setting;
}
