import type { VNode } from 'preact';
import { can } from '../state/session.ts';
import { t } from '../ui/language.ts';
import { type Tab, Tabs } from '../ui/tabs.tsx';
import { Categories } from './categories.tsx';
import { MenuFileButtons } from './menu-file.tsx';
import { ModifierGroups } from './modifier-groups.tsx';
import { Products } from './products.tsx';
import { Stock } from './stock.tsx';

const TABS: [Tab, ...Tab[]] = [
  ['', ['Products', 'Món'], () => <Products />],
  ['stock', ['Stock', 'Kho'], Stock],
  ['categories', ['Categories', 'Nhóm món'], Categories],
  ['modifiers', ['Modifiers', 'Tuỳ chọn'], ModifierGroups],
  ['archived', ['Archived', 'Ngừng bán'], () => <Products archived />],
];

export function MenuScreen({ detail }: { detail: string }): VNode {
  return (
    <div class="page narrow">
      <header class="bar">
        <h1>{t('Menu', 'Thực đơn')}</h1>
        {can('MANAGER') && <MenuFileButtons />}
      </header>
      {can('MANAGER') ? <Tabs base="/menu" tabs={TABS} detail={detail} /> : <Products />}
    </div>
  );
}
