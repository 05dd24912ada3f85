import type { VNode } from 'preact';
import { RefusalFields } from '../api/fragments.ts';
import { graphql, type Role } from '../api/graphql.ts';
import { call } from '../state/act.ts';
import { ROLES, session } from '../state/session.ts';
import { useQuery } from '../state/use-query.tsx';
import { Countdown } from '../ui/countdown.tsx';
import { ask } from '../ui/dialogs.tsx';
import { askForm, Field } from '../ui/form.tsx';
import { roleName, time } from '../ui/format.ts';
import { t } from '../ui/language.ts';
import { Badge, Button, Card, Row } from '../ui/parts.tsx';
import { QrCode } from '../ui/qr-code.tsx';
import { RoleOptions } from './role-options.tsx';

const List = graphql('{ devices { id name role createdAt staff { name } } }');
const CreatePairingCode = graphql(
  'mutation ($input: CreatePairingCodeInput!) { createPairingCode(input: $input) { code url expiresAt error { ...Refusal } } }',
  [RefusalFields],
);
const RevokeDevice = graphql(
  'mutation ($id: ID!) { revokeDevice(input: { deviceId: $id }) { error { ...Refusal } } }',
  [RefusalFields],
);

const LOOPBACK = /^(localhost|127\.|\[::1\])/;

async function pairDevice(): Promise<void> {
  const title = t('Pair a device', 'Ghép nối thiết bị');
  const offer = await askForm(
    title,
    t('Make a code', 'Tạo mã'),
    <>
      <Field name="name" label={t('The device’s name', 'Tên thiết bị')} required autofocus />
      <RoleOptions roles={ROLES} />
    </>,
    (entries) => call(CreatePairingCode, { input: { name: entries.text('name'), role: entries.text('role') as Role } }),
  );
  if (!offer?.url) return;
  // A server that knows only its loopback address is reached by others the way that this screen reached it.
  const offered = new URL(offer.url);
  const url = LOOPBACK.test(offered.hostname) ? new URL(offered.hash, location.href) : offered;
  await ask(title, () => (
    <div class="status">
      <QrCode text={url.href} />
      <p class="code">{offer.code}</p>
      <p>{t(`Scan this, or open ${url.host} and type the code.`, `Quét mã, hoặc mở ${url.host} rồi nhập mã.`)}</p>
      {offer.expiresAt && <Countdown label={t('Expires in', 'Hết hạn sau')} until={offer.expiresAt} />}
      {LOOPBACK.test(url.hostname) && (
        <p class="notice wait">
          {t(
            'This address works only on this computer. For other devices, set HOST and CHOT_PUBLIC_URL.',
            'Địa chỉ này chỉ mở được trên máy này. Với thiết bị khác, hãy đặt HOST và CHOT_PUBLIC_URL.',
          )}
        </p>
      )}
    </div>
  ));
}

function revoke(id: string, name: string): Promise<unknown> {
  return askForm(
    name,
    t('Revoke', 'Thu hồi'),
    <p>
      {t(
        'It stops working at once, until it is paired again.',
        'Thiết bị sẽ ngừng hoạt động ngay, cho đến khi ghép nối lại.',
      )}
    </p>,
    () => call(RevokeDevice, { id }),
  );
}

export function Devices(): VNode {
  const { data, placeholder, reload } = useQuery(List, {});
  if (!data) return placeholder;
  return (
    <Card
      title={t('Devices', 'Thiết bị')}
      actions={
        <Button look="primary" icon="qr" onClick={() => pairDevice().then(reload)}>
          {t('Pair a device', 'Ghép nối')}
        </Button>
      }
    >
      {data.devices.map(({ id, name, role, createdAt, staff }) => (
        <Row
          key={id}
          title={name}
          detail={[roleName(role), staff?.name, time(createdAt, 'short')].filter(Boolean).join(' · ')}
        >
          {id === session().me.id ? (
            <Badge tone="good">{t('This device', 'Máy này')}</Badge>
          ) : (
            <Button look="danger" onClick={() => revoke(id, name).then(reload)}>
              {t('Revoke', 'Thu hồi')}
            </Button>
          )}
        </Row>
      ))}
    </Card>
  );
}
