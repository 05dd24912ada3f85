import type { VNode } from 'preact';
import { RefusalFields } from '../api/fragments.ts';
import { graphql } from '../api/graphql.ts';
import { outbox } from '../api/outbox.ts';
import { act, canStart } from '../state/act.ts';
import { openOrders } from '../state/orders.ts';
import { can } from '../state/session.ts';
import { useQuery } from '../state/use-query.tsx';
import { ask } from '../ui/dialogs.tsx';
import { askForm, Field, Form, MoneyField, Options } from '../ui/form.tsx';
import { money, time } from '../ui/format.ts';
import { t } from '../ui/language.ts';
import { Amount, Badge, Button, Card, Row } from '../ui/parts.tsx';
import { ReasonField } from '../ui/reason-field.tsx';

const Shifts = graphql(`query ($manager: Boolean!) {
  currentShift { id openedAt openedBy { device staff } openingFloat drawer { payments refunds paidIn paidOut expected } }
  shifts(first: 15) @include(if: $manager) { nodes { id openedAt closedAt closedBy { device staff } counted difference note } }
}`);
const OpenShift = graphql('mutation ($input: OpenShiftInput!) { openShift(input: $input) { error { ...Refusal } } }', [
  RefusalFields,
]);
const MoveCash = graphql('mutation ($input: MoveCashInput!) { moveCash(input: $input) { error { ...Refusal } } }', [
  RefusalFields,
]);
const CloseShift = graphql(
  'mutation ($input: CloseShiftInput!) { closeShift(input: $input) { shift { counted difference drawer { expected } } error { ...Refusal } } }',
  [RefusalFields],
);

function moveCash(): Promise<unknown> {
  return askForm(
    t('Cash in or out', 'Thu, chi tiền mặt'),
    t('Record', 'Ghi sổ'),
    <>
      <Options
        name="direction"
        label={t('Direction', 'Loại')}
        options={[
          ['IN', t('Into the drawer', 'Thu vào két')],
          ['OUT', t('Out of the drawer', 'Chi từ két')],
        ]}
      />
      <MoneyField name="amount" label={t('Amount', 'Số tiền')} required />
      <ReasonField />
    </>,
    (entries) =>
      act(MoveCash, {
        direction: entries.text('direction') === 'IN' ? 'IN' : 'OUT',
        amount: entries.money('amount'),
        reason: entries.text('reason'),
      }),
  );
}

async function closeShift(shiftId: string): Promise<void> {
  const closed = await askForm(
    t('Close the shift', 'Đóng ca'),
    t('Close the shift', 'Đóng ca'),
    <>
      <MoneyField name="counted" label={t('Cash counted', 'Tiền mặt đếm được')} required />
      <Field name="note" label={t('Note', 'Ghi chú')} />
    </>,
    (entries) => act(CloseShift, { shiftId, counted: entries.money('counted'), note: entries.optional('note') }),
  );
  const shift = closed?.shift;
  if (!shift) return;
  ask(t('Shift closed', 'Đã đóng ca'), () => (
    <div>
      <Amount label={t('Expected', 'Theo sổ')} amount={shift.drawer.expected} />
      <Amount label={t('Counted', 'Đếm được')} amount={shift.counted ?? 0} />
      <Amount label={t('Difference', 'Chênh lệch')} amount={shift.difference ?? 0} result />
    </div>
  ));
}

export function ShiftScreen(): VNode {
  const { data, placeholder } = useQuery(
    Shifts,
    { manager: can('MANAGER') },
    `${openOrders.value.length} ${outbox.value.length}`,
  );
  if (!data) return placeholder;
  const shift = data.currentShift;
  const past = data.shifts?.nodes.filter(({ closedAt }) => closedAt) ?? [];
  return (
    <div class="page narrow">
      <h1>{t('Shift', 'Ca làm việc')}</h1>
      {shift ? (
        <Card
          title={`${t('Open since', 'Mở lúc')} ${time(shift.openedAt, 'short')}`}
          actions={<Badge tone="good">{shift.openedBy?.staff ?? shift.openedBy?.device}</Badge>}
        >
          <Amount label={t('Opening float', 'Tiền đầu ca')} amount={shift.openingFloat} />
          <Amount label={t('Cash sales', 'Bán hàng thu tiền mặt')} amount={shift.drawer.payments} />
          <Amount label={t('Cash refunds', 'Hoàn tiền mặt')} amount={-shift.drawer.refunds} />
          <Amount label={t('Paid in', 'Thu khác')} amount={shift.drawer.paidIn} />
          <Amount label={t('Paid out', 'Chi khác')} amount={-shift.drawer.paidOut} />
          <Amount label={t('Expected in the drawer', 'Tiền trong két')} amount={shift.drawer.expected} result />
          <div class="actions">
            <Button disabled={!canStart(MoveCash)} onClick={moveCash}>
              {t('Cash in or out', 'Thu, chi')}
            </Button>
            <Button look="primary" onClick={() => closeShift(shift.id)}>
              {t('Close the shift', 'Đóng ca')}
            </Button>
          </div>
        </Card>
      ) : (
        <Card title={t('No shift is open', 'Chưa mở ca')}>
          <Form
            action={t('Open a shift', 'Mở ca')}
            onSubmit={(entries) => act(OpenShift, { openingFloat: entries.money('float') })}
          >
            <MoneyField name="float" label={t('Opening float', 'Tiền đầu ca')} required />
          </Form>
        </Card>
      )}
      {past.length > 0 && (
        <Card title={t('Earlier shifts', 'Các ca trước')}>
          {past.map(({ id, openedAt, closedAt, closedBy, counted, difference, note }) => (
            <Row
              key={id}
              title={`${time(openedAt, 'short')} – ${time(closedAt ?? openedAt)}`}
              detail={[closedBy?.staff ?? closedBy?.device, note].filter(Boolean).join(' · ')}
            >
              <Badge tone={difference ? 'bad' : 'good'}>{difference ? money(difference) : t('exact', 'khớp')}</Badge>
              <b>{money(counted ?? 0)}</b>
            </Row>
          ))}
        </Card>
      )}
    </div>
  );
}
