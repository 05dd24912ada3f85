import type { VNode } from 'preact';
import { type Tab, Tabs } from '../ui/tabs.tsx';
import { Devices } from './devices.tsx';
import { Discrepancies } from './discrepancies.tsx';
import { OpenPayments } from './open-payments.tsx';
import { Sales } from './sales.tsx';
import { Settings } from './settings.tsx';
import { StaffList } from './staff.tsx';
import { Tables } from './tables.tsx';

const TABS: [Tab, ...Tab[]] = [
  ['', ['Sales', 'Doanh thu'], Sales],
  ['payments', ['Open payments', 'Thanh toán treo'], OpenPayments],
  ['discrepancies', ['Discrepancies', 'Sai lệch'], Discrepancies],
  ['devices', ['Devices', 'Thiết bị'], Devices],
  ['staff', ['Staff', 'Nhân viên'], StaffList],
  ['tables', ['Tables', 'Bàn'], Tables],
  ['settings', ['Settings', 'Cài đặt'], Settings],
];

export function Office({ detail }: { detail: string }): VNode {
  return (
    <div class="page">
      <Tabs base="/office" tabs={TABS} detail={detail} />
    </div>
  );
}
