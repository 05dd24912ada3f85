// Messages are asked for in both languages, so that switching needs no request.
import type { ResultOf } from 'gql.tada';
import { graphql } from './graphql.ts';

export const RefusalFields = graphql(`fragment Refusal on UserError {
  code field VI: message(locale: VI) EN: message(locale: EN) shortages { product { name } available }
}`);
export type Refusal = ResultOf<typeof RefusalFields>;

export const PaymentFields = graphql(`fragment Payment on Payment {
  id method tender status amount change oneTouch replaced qr payUrl expiresAt txnRef createdAt refundable
  VI: message(locale: VI) EN: message(locale: EN)
  refunds { id method amount rounding status byHand reason }
}`);
export type Payment = ResultOf<typeof PaymentFields>;

export const OrderFields = graphql(
  `fragment Order on Order {
    id version number status note createdAt hasUnsent paymentState
    VI: paymentMessage(locale: VI) EN: paymentMessage(locale: EN)
    tables { id name }
    buyer { name taxCode address email }
    items {
      id name note quantity sentQuantity refundedQuantity total due
      modifiers { name } discount { amount percent } product { soldByWeight }
    }
    discount { amount percent }
    subtotal discountTotal serviceCharge pricesIncludeVat vat { percent vat }
    total paid balance payable refunded owed writtenOff
    hold { expiresAt }
    payments { ...Payment }
    tickets { readyAt }
    mergedInto { id }
  }`,
  [PaymentFields],
);
export type Order = ResultOf<typeof OrderFields>;
export type Item = Order['items'][number];
