import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { RefusalFields } from '../api/fragments.ts';
import { graphql } from '../api/graphql.ts';
import { token } from '../api/socket.ts';
import logo from '../logo.svg';
import { call } from '../state/act.ts';
import { route } from '../state/route.ts';
import { Field, Form } from '../ui/form.tsx';
import { t } from '../ui/language.ts';
import { LanguageButton } from '../ui/language-button.tsx';
import { Button } from '../ui/parts.tsx';

const PairDevice = graphql(
  'mutation ($code: String!) { pairDevice(input: { code: $code }) { token error { ...Refusal } } }',
  [RefusalFields],
);

/** The code in a pairing link. */
export function pairingCode(): string | undefined {
  return /^pair=(.*)/.exec(route.value)?.[1];
}

function leaveLink(): void {
  location.replace('#/');
}

async function pair(code: string): Promise<void> {
  const paired = await call(PairDevice, { code });
  if (!paired) return;
  history.replaceState(null, '', '#/');
  token.value = paired.token;
}

export function Pairing(): VNode {
  const code = pairingCode();
  // A paired device is asked first, or any link that it opened could move it to another store or role.
  useEffect(() => {
    if (code && !token.value) pair(code);
  }, [code]);
  return (
    <main class="pairing">
      <div class="card stack">
        <header class="bar">
          <img src={logo} alt="" width="48" />
          <h1>Chốt</h1>
          <LanguageButton />
        </header>
        <p>
          {token.value
            ? t('This device is paired already. Pair it anew?', 'Thiết bị này đã được ghép nối. Ghép nối lại?')
            : t(
                'Scan the QR code under Manage → Devices on a manager’s screen, or type its code here.',
                'Quét mã QR ở mục Quản lý → Thiết bị trên máy của quản lý, hoặc nhập mã vào đây.',
              )}
        </p>
        <Form action={t('Pair this device', 'Ghép nối thiết bị')} onSubmit={(entries) => pair(entries.text('code'))}>
          <Field
            name="code"
            label={t('Pairing code', 'Mã ghép nối')}
            placeholder="XXXX-XXXX-XXXX"
            autocapitalize="characters"
            defaultValue={code}
            required
          />
        </Form>
        {token.value && <Button onClick={leaveLink}>{t('Keep it as it is', 'Giữ nguyên')}</Button>}
      </div>
    </main>
  );
}
