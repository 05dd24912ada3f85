import type { VNode } from 'preact';
import { go } from '../state/route.ts';
import { t, type Wording } from '../ui/language.ts';
import { Choice } from '../ui/parts.tsx';
import { Devices } from './devices.tsx';
import { Discrepancies } from './discrepancies.tsx';
import { OpenPayments } from './open-payments.tsx';
import { Sales } from './sales.tsx';
import { StaffList } from './staff.tsx';
import { Tables } from './tables.tsx';

const TABS: [path: string, name: Wording, View: () => VNode][] = [
  ['', ['Sales', 'Doanh thu'], Sales],
  ['payments', ['Open payments', 'Thanh toán treo'], OpenPayments],
  ['discrepancies', ['Discrepancies', 'Sai lệch'], Discrepancies],
  ['devices', ['Devices', 'Thiết bị'], Devices],
  ['staff', ['Staff', 'Nhân viên'], StaffList],
  ['tables', ['Tables', 'Bàn'], Tables],
];

export function Office({ detail }: { detail: string }): VNode {
  const View = TABS.find(([path]) => path === detail)?.[2] ?? Sales;
  return (
    <div class="page office">
      <Choice
        options={TABS.map(([path, name]) => [path, t(...name)])}
        value={detail}
        onChange={(path) => go(`/office/${path}`)}
      />
      <View />
    </div>
  );
}
