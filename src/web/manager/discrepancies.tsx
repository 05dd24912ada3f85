import type { ResultOf } from 'gql.tada';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { RefusalFields } from '../api/fragments.ts';
import { type DiscrepancyKind, graphql } from '../api/graphql.ts';
import { InCashField } from '../payment/refund.tsx';
import { act } from '../state/act.ts';
import { useQuery } from '../state/use-query.tsx';
import { askForm, Options } from '../ui/form.tsx';
import { methodName, money, time } from '../ui/format.ts';
import { t, type Wording } from '../ui/language.ts';
import { Pager } from '../ui/pager.tsx';
import { Badge, Button, Card, Choice, Empty, Row } from '../ui/parts.tsx';
import { ReasonField } from '../ui/reason-field.tsx';
import { OrderLink } from './order-link.tsx';

const List = graphql(`query ($open: Boolean, $after: String) {
  discrepancies(open: $open, after: $after) {
    nodes {
      id kind amount method txnRef createdAt resolution reason
      evidence { source code amount at }
      payment { order { id number tables { name } } }
    }
    pageInfo { hasNextPage endCursor }
  }
}`);
const Resolve = graphql(
  'mutation ($input: ResolveDiscrepancyInput!) { resolveDiscrepancy(input: $input) { error { ...Refusal } } }',
  [RefusalFields],
);
type Discrepancy = ResultOf<typeof List>['discrepancies']['nodes'][number];
type Resolution = NonNullable<Discrepancy['resolution']>;

/** `owed` marks money that is due back to a customer, and so can be refunded. */
const KINDS: Record<DiscrepancyKind, { name: Wording; owed?: true }> = {
  AMOUNT_MISMATCH: { name: ['The wrong amount arrived', 'Tiền về không đúng số'], owed: true },
  OVERPAID: { name: ['The customer paid too much', 'Khách trả thừa'], owed: true },
  PAID_AFTER_FAILED: { name: ['Money arrived after a failure', 'Tiền về sau khi đã báo thất bại'], owed: true },
  REFUND_FAILED: { name: ['A refund failed', 'Hoàn tiền thất bại'], owed: true },
  UNKNOWN_REFERENCE: { name: ['Money for no known payment', 'Tiền về không rõ của đơn nào'], owed: true },
  FAILED_AFTER_PAID: { name: ['Reported as failed after it was paid', 'Báo thất bại sau khi đã thanh toán'] },
  MISSING_IN_BOOKS: { name: ['On the statement, not in the books', 'Có trong sao kê, không có trong sổ'] },
  MISSING_IN_STATEMENT: { name: ['In the books, not on the statement', 'Có trong sổ, không có trong sao kê'] },
  NEEDS_REVIEW: { name: ['Check with the provider', 'Cần hỏi lại nhà cung cấp'] },
  STATEMENT_AMOUNT: { name: ['The statement has another amount', 'Sao kê lệch số tiền'] },
  STATEMENT_FEE: { name: ['The statement has another fee', 'Sao kê lệch phí'] },
};
const RESOLUTIONS: Record<Resolution, Wording> = {
  REFUND: ['Refund the customer', 'Hoàn cho khách'],
  ACCEPT: ['Accept into the books', 'Ghi nhận vào sổ'],
  DISMISS: ['The report was wrong', 'Thông báo sai, bỏ qua'],
  SETTLED: ['Settled by itself', 'Đã tự khớp'],
};

function resolve({ id, kind, amount, evidence }: Discrepancy): Promise<unknown> {
  const { name, owed } = KINDS[kind];
  const choices: Resolution[] = owed ? ['REFUND', 'ACCEPT', 'DISMISS'] : ['ACCEPT', 'DISMISS'];
  return askForm(
    `${t(...name)} · ${money(amount)}`,
    t('Confirm', 'Xác nhận'),
    <>
      <div>
        {evidence.map((word, index) => (
          <Row key={index} title={`${word.source} · ${word.code}`} detail={time(word.at, 'short')}>
            {word.amount !== null && <b>{money(word.amount)}</b>}
          </Row>
        ))}
      </div>
      <Options
        name="resolution"
        label={t('Decision', 'Cách xử lý')}
        options={choices.map((one) => [one, t(...RESOLUTIONS[one])])}
      />
      {owed && <InCashField />}
      <ReasonField />
    </>,
    (entries) =>
      act(Resolve, {
        discrepancyId: id,
        resolution: entries.text('resolution') as Resolution,
        inCash: entries.checked('inCash'),
        reason: entries.text('reason'),
      }),
  );
}

export function Discrepancies(): VNode {
  const [filter, setFilter] = useState<{ open: boolean; after?: string }>({ open: true });
  const { data, placeholder, reload } = useQuery(List, filter);
  if (!data) return placeholder;
  const { nodes, pageInfo } = data.discrepancies;
  return (
    <Card
      title={t('Discrepancies', 'Sai lệch')}
      actions={
        <Choice
          options={[
            [true, t('Open', 'Chưa xử lý')],
            [false, t('Resolved', 'Đã xử lý')],
          ]}
          value={filter.open}
          onChange={(open) => setFilter({ open })}
        />
      }
    >
      {nodes.length === 0 && <Empty icon="check">{t('There are none', 'Không có sai lệch nào')}</Empty>}
      {nodes.map((one) => (
        <Row
          key={one.id}
          title={`${t(...KINDS[one.kind].name)} · ${money(one.amount)}`}
          detail={
            <>
              {one.payment && <OrderLink order={one.payment.order} />}{' '}
              {[methodName(one), time(one.createdAt, 'short'), one.txnRef, one.reason].filter(Boolean).join(' · ')}
            </>
          }
        >
          {one.resolution ? (
            <Badge>{t(...RESOLUTIONS[one.resolution])}</Badge>
          ) : (
            <Button onClick={() => resolve(one).then(reload)}>{t('Resolve', 'Xử lý')}</Button>
          )}
        </Row>
      ))}
      <Pager page={pageInfo} after={filter.after} onChange={(after) => setFilter({ ...filter, after })} />
    </Card>
  );
}
