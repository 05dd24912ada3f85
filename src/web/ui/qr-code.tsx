import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { create } from 'qrcode';
import { t } from './language.ts';

/** Scanners need four empty modules on each side. */
const MARGIN = 4;

export function QrCode({ text }: { text: string }): VNode {
  const { side, path } = useMemo(() => {
    const { size, data } = create(text).modules;
    const square = (index: number): string =>
      `M${(index % size) + MARGIN} ${Math.floor(index / size) + MARGIN}h1v1h-1z`;
    return { side: size + 2 * MARGIN, path: Array.from(data, (dark, index) => (dark ? square(index) : '')).join('') };
  }, [text]);
  return (
    <svg class="qr" viewBox={`0 0 ${side} ${side}`} role="img" aria-label={t('QR code', 'Mã QR')}>
      <path d={path} shape-rendering="crispEdges" />
    </svg>
  );
}
