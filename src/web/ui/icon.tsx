import type { VNode } from 'preact';

const CIRCLE = 'M3 12a9 9 0 1 0 18 0 9 9 0 1 0-18 0';
const PATHS = {
  alert: `${CIRCLE}M12 7.5v5.5M12 16.5v.01`,
  back: 'M14 5l-7 7 7 7',
  bag: 'M5 8h14l1 12H4zM9 11V7a3 3 0 0 1 6 0v4',
  card: 'M3 6h18v12H3zM3 10h18M7 14h3',
  cash: 'M2 6h20v12H2zM9.5 12a2.5 2.5 0 1 0 5 0 2.5 2.5 0 1 0-5 0M6 12v.01M18 12v.01',
  chart: 'M4 20h16M7 16v-5M12 16V5M17 16V8',
  check: 'M5 13l4.5 4.5L19 7',
  clock: `${CIRCLE}M12 7v5l3 2`,
  close: 'M6 6l12 12M18 6L6 18',
  cup: 'M4 9h13v6a5 5 0 0 1-5 5H9a5 5 0 0 1-5-5zM17 10h1.5a2.5 2.5 0 0 1 0 5H17M8 3v3M13 3v3',
  display: 'M3 5h18v11H3zM12 16v4M8 20h8',
  edit: 'M4 20l1-4L16 5l3 3L8 19zM14 7l3 3',
  minus: 'M6 12h12',
  more: 'M4.5 12h1M11.5 12h1M18.5 12h1',
  person: 'M8 8a4 4 0 1 0 8 0 4 4 0 1 0-8 0M5 21a7 6 0 0 1 14 0',
  plus: 'M6 12h12M12 6v12',
  pot: 'M2 11h20M4 11v6a3 3 0 0 0 3 3h10a3 3 0 0 0 3-3v-6M8 4v3M12 3v4M16 4v3',
  qr: 'M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h2v2M20 14v6h-6',
  receipt: 'M6 3h12v18l-3-2-3 2-3-2-3 2zM9.5 8h5M9.5 12h5',
  scan: 'M3 8V4h4M17 4h4v4M21 16v4h-4M7 20H3v-4M8 9v6M12 9v6M16 9v6',
  tables: 'M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z',
};
export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
