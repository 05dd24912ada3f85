import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { PaymentFields } from '../api/fragments.ts';
import { graphql } from '../api/graphql.ts';
import { PaymentBadge } from '../payment/payment-list.tsx';
import { settlePayment } from '../payment/settle.tsx';
import { openOrders } from '../state/orders.ts';
import { useQuery } from '../state/use-query.tsx';
import { methodName, money, time } from '../ui/format.ts';
import { t } from '../ui/language.ts';
import { Pager } from '../ui/pager.tsx';
import { Button, Card, Empty, Row } from '../ui/parts.tsx';
import { OrderLink } from './order-link.tsx';

const Payments = graphql(
  `query ($after: String) {
    openPayments(after: $after) { nodes { ...Payment order { id number tables { name } } } pageInfo { hasNextPage endCursor } }
  }`,
  [PaymentFields],
);

export function OpenPayments(): VNode {
  const [after, setAfter] = useState<string>();
  const states = openOrders.value.map(({ paymentState }) => paymentState).join();
  const { data, placeholder, reload } = useQuery(Payments, { after }, states);
  if (!data) return placeholder;
  const { nodes, pageInfo } = data.openPayments;
  return (
    <Card title={t('Payments with no final answer', 'Các khoản chưa có kết quả')}>
      {nodes.length === 0 && <Empty icon="check">{t('Every payment is settled', 'Mọi khoản đều đã có kết quả')}</Empty>}
      {nodes.map((payment) => (
        <Row
          key={payment.id}
          title={`${methodName(payment)} · ${money(payment.amount)}`}
          detail={
            <>
              <OrderLink order={payment.order} /> · {time(payment.createdAt, 'short')} · {payment.txnRef}
            </>
          }
        >
          <PaymentBadge payment={payment} />
          <Button onClick={() => settlePayment(payment).then(reload)}>
            {t('Settle by hand', 'Xác nhận thủ công')}
          </Button>
        </Row>
      ))}
      <Pager page={pageInfo} after={after} onChange={setAfter} />
    </Card>
  );
}
