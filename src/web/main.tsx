import '@fontsource/be-vietnam-pro/400.css';
import '@fontsource/be-vietnam-pro/600.css';
import './styles/base.css';
import './styles/controls.css';
import './styles/shell.css';
import './styles/selling.css';
import './styles/screens.css';
import { render } from 'preact';
import { dequeue, outbox } from './api/outbox.ts';
import { online, token } from './api/socket.ts';
import { App } from './app.tsx';
import { askApproval, askSignIn } from './screens/sign-in.tsx';
import { startActing } from './state/act.ts';
import { watchMenu } from './state/menu.ts';
import { watchOrders } from './state/orders.ts';
import { refreshSession } from './state/session.ts';

/** Settings and staff have no subscription, and the business day turns by itself. */
const SESSION_REFRESH_MS = 60_000;

// A page belongs to one token, so nothing of one store is ever shown in, or sent to, another.
const pairedWith = token.value;
token.subscribe((now) => {
  if (now === pairedWith) return;
  outbox.peek().forEach(dequeue);
  location.reload();
});

startActing({ signIn: askSignIn, approve: askApproval });
if (pairedWith) {
  watchOrders();
  watchMenu();
  online.subscribe(refreshSession);
  setInterval(refreshSession, SESSION_REFRESH_MS);
}
render(<App />, document.body);
