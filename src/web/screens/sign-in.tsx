// Asking for a PIN: to sign in, or for a manager to allow one action.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { RefusalFields } from '../api/fragments.ts';
import { graphql } from '../api/graphql.ts';
import { type Credentials, call } from '../state/act.ts';
import { refreshSession, session } from '../state/session.ts';
import { ask } from '../ui/dialogs.tsx';
import { Form, Options } from '../ui/form.tsx';
import { t } from '../ui/language.ts';
import { Button } from '../ui/parts.tsx';

const SignIn = graphql('mutation ($input: SignInInput!) { signIn(input: $input) { error { ...Refusal } } }', [
  RefusalFields,
]);
const SignOut = graphql('mutation { signOut { error { ...Refusal } } }', [RefusalFields]);

const PIN_DIGITS_MAX = 12;

function PinPad({ managers, onEnter }: { managers?: boolean; onEnter(given: Credentials): unknown }): VNode {
  const [pin, setPin] = useState('');
  const people = session().staff.filter(({ active, role }) => active && (!managers || role === 'MANAGER'));
  const digit = (key: string): VNode => (
    <Button key={key} onClick={() => setPin((typed) => (typed + key).slice(0, PIN_DIGITS_MAX))}>
      {key}
    </Button>
  );
  return (
    <Form
      action={t('Confirm', 'Xác nhận')}
      disabled={pin.length < 4 || people.length === 0}
      onSubmit={(entries) => {
        setPin('');
        return onEnter({ staffId: entries.text('staffId'), pin });
      }}
    >
      <Options
        name="staffId"
        label={managers ? t('Manager', 'Quản lý') : t('Who are you?', 'Bạn là ai?')}
        options={people.map(({ id, name }) => [id, name])}
        initial={people.length === 1 ? people[0]?.id : undefined}
      />
      {/* Masked by its style: a browser would offer to save a password field. */}
      <input
        class="pin"
        aria-label="PIN"
        placeholder="PIN"
        inputMode="none"
        autofocus
        maxLength={PIN_DIGITS_MAX}
        value={pin}
        onInput={({ currentTarget }) => setPin(currentTarget.value)}
      />
      <div class="keypad">
        {[...'123456789'].map(digit)}
        <Button icon="close" label={t('Clear', 'Xoá hết')} onClick={() => setPin('')} />
        {digit('0')}
        <Button icon="back" label={t('Delete', 'Xoá')} onClick={() => setPin(pin.slice(0, -1))} />
      </div>
    </Form>
  );
}

async function signOut(): Promise<void> {
  if (await call(SignOut, {})) await refreshSession();
}

/** Actions that are refused together share one dialog. */
let signingIn: Promise<unknown> | undefined;

export function askSignIn(): Promise<unknown> {
  signingIn ??= refreshSession()
    .then(() =>
      ask<true>(t('Sign in', 'Đăng nhập'), (done) => (
        <>
          <PinPad
            onEnter={async (input) => {
              if (!(await call(SignIn, { input }))) return;
              await refreshSession();
              done(true);
            }}
          />
          {session().me.staff && (
            <Button onClick={() => signOut().then(() => done(true))}>{t('Sign out', 'Đăng xuất')}</Button>
          )}
        </>
      )),
    )
    .finally(() => {
      signingIn = undefined;
    });
  return signingIn;
}

export async function askApproval(why: string): Promise<Credentials | undefined> {
  await refreshSession();
  return ask<Credentials>(t('A manager’s approval', 'Cần quản lý duyệt'), (done) => (
    <>
      <p class="notice wait">{why}</p>
      <PinPad managers onEnter={done} />
    </>
  ));
}

export function StaffButton(): VNode | null {
  const { staff, store } = session().me;
  if (!store.hasStaff) return null;
  return (
    <Button look="quiet" icon="person" onClick={askSignIn}>
      {staff?.name ?? t('Sign in', 'Đăng nhập')}
    </Button>
  );
}
