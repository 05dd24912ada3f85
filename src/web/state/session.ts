// This device, its store, and who is signed in.
import { signal } from '@preact/signals';
import type { ResultOf } from 'gql.tada';
import { Failure, query } from '../api/client.ts';
import { graphql, type Role } from '../api/graphql.ts';

const Session = graphql(`{
  me {
    id name role
    staff { id name role }
    store {
      name today timeZone sandbox simulated hasStaff
      defaultVatPercent cashRounding tenders paymentMethods oneTouchMethods
    }
  }
  staff { id name role active }
}`);
type Session = ResultOf<typeof Session>;
export type Staff = Session['staff'][number];

/** Each can do all that those before it can. */
export const ROLES: readonly Role[] = ['DISPLAY', 'KITCHEN', 'WAITER', 'CASHIER', 'MANAGER'];

export const loadedSession = signal<Session | null>(null);

/** For screens, none of which is drawn before it has loaded. */
export function session(): Session {
  return loadedSession.value as Session;
}

let latestRefresh = 0;

export async function refreshSession(): Promise<void> {
  const refresh = ++latestRefresh;
  const isLatest = (): boolean => refresh === latestRefresh;
  const reply = await query(Session, {}, isLatest);
  if (isLatest() && !(reply instanceof Failure)) loadedSession.value = reply;
}

/** Decides only what is shown. The server checks every request itself. */
export function can(needed: Role): boolean {
  const { role, staff } = session().me;
  return [role, staff?.role ?? role].every((held) => ROLES.indexOf(held) >= ROLES.indexOf(needed));
}
