// The frame around every screen, and which screens a role has.
import type { VNode } from 'preact';
import type { Role } from './api/graphql.ts';
import { token } from './api/socket.ts';
import { Floor } from './cashier/floor.tsx';
import { History } from './cashier/history.tsx';
import { OrderScreen } from './cashier/order-screen.tsx';
import { ShiftScreen } from './cashier/shift.tsx';
import logo from './logo.svg';
import { Office } from './manager/office.tsx';
import { MenuScreen } from './menu/menu-screen.tsx';
import { ConfirmingBanner, OfflineBanner } from './screens/banners.tsx';
import { Display } from './screens/display.tsx';
import { Kitchen } from './screens/kitchen.tsx';
import { Pairing, pairingCode } from './screens/pairing.tsx';
import { StaffButton } from './screens/sign-in.tsx';
import { route } from './state/route.ts';
import { can, loadedSession, session } from './state/session.ts';
import { Dialogs, dialogs } from './ui/dialogs.tsx';
import { Icon, type IconName } from './ui/icon.tsx';
import { t, type Wording } from './ui/language.ts';
import { LanguageButton } from './ui/language-button.tsx';
import { Badge, Spinner } from './ui/parts.tsx';
import { Toasts } from './ui/toasts.tsx';

interface Screen {
  path: string;
  role: Role;
  icon: IconName;
  name: Wording;
  /** `detail` is the rest of the route. */
  View(props: { detail: string }): VNode;
}

function Selling({ detail }: { detail: string }): VNode {
  return detail ? <OrderScreen id={detail} /> : <Floor />;
}

/** A device starts on the first that its role allows. */
const SCREENS: Screen[] = [
  { path: 'order', role: 'WAITER', icon: 'tables', name: ['Sell', 'Bán hàng'], View: Selling },
  { path: 'history', role: 'WAITER', icon: 'receipt', name: ['Orders', 'Đơn'], View: History },
  { path: 'kitchen', role: 'KITCHEN', icon: 'pot', name: ['Kitchen', 'Bếp'], View: Kitchen },
  { path: 'menu', role: 'KITCHEN', icon: 'cup', name: ['Menu', 'Món'], View: MenuScreen },
  { path: 'shift', role: 'CASHIER', icon: 'cash', name: ['Shift', 'Ca'], View: ShiftScreen },
  { path: 'office', role: 'MANAGER', icon: 'chart', name: ['Manage', 'Quản lý'], View: Office },
  { path: 'display', role: 'DISPLAY', icon: 'display', name: ['Display', 'Khách'], View: Display },
];

function Shell(): VNode {
  const [, path, detail = ''] = route.value.split('/');
  const allowed = SCREENS.filter(({ role }) => can(role));
  const screen = allowed.find((one) => one.path === path) ?? (allowed[0] as Screen);
  const view = <screen.View detail={screen.path === path ? detail : ''} />;
  if (screen.View === Display) return view;
  const { name, store } = session().me;
  return (
    <div class="shell">
      <nav class="rail">
        <img src={logo} alt="Chốt" />
        {allowed.map((one) => (
          <a key={one.path} href={`#/${one.path}`} aria-current={one === screen ? 'page' : undefined}>
            <Icon name={one.icon} />
            {t(...one.name)}
          </a>
        ))}
      </nav>
      <header class="top">
        <p>
          <strong>{store.name}</strong> <small>{name}</small>
        </p>
        {store.sandbox && <Badge>{t('Sandbox', 'Bản thử')}</Badge>}
        <StaffButton />
        <LanguageButton />
      </header>
      {/* Keyed, so that a screen does not open scrolled to where the last one was. */}
      <main key={route.value}>{view}</main>
    </div>
  );
}

export function App(): VNode {
  const paired = token.value !== null && pairingCode() === undefined;
  const ready = paired && loadedSession.value !== null;
  return (
    <>
      {paired && <OfflineBanner />}
      {ready && can('KITCHEN') && !route.value.startsWith('/display') && <ConfirmingBanner />}
      <div class="stage">
        <div class="app" inert={ready && dialogs.value.length > 0}>
          {ready ? <Shell /> : paired ? <Spinner /> : <Pairing />}
        </div>
        {ready && <Dialogs />}
        <Toasts />
      </div>
    </>
  );
}
