import type { VNode } from 'preact';
import { useNow } from './parts.tsx';

/** Only a guide: it is the server's clock that ends things. */
export function Countdown({ label, until }: { label: string; until: string }): VNode {
  const seconds = Math.max(0, Math.round((Date.parse(until) - useNow(1000)) / 1000));
  return (
    <small>
      {label} {Math.floor(seconds / 60)}:{String(seconds % 60).padStart(2, '0')}
    </small>
  );
}
