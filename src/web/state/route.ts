import { signal } from '@preact/signals';

/** What follows the "#", such as "/order/<id>". The server then needs to serve only "/". */
export const route = signal(location.hash.slice(1));

addEventListener('hashchange', () => {
  route.value = location.hash.slice(1);
});

export function go(path: string): void {
  location.hash = path;
}

/** For after a reply. If the person has moved on meanwhile, a jump would put their next taps on another order. */
export function goLater(): (path: string) => void {
  const from = location.hash;
  return (path) => location.hash === from && go(path);
}
