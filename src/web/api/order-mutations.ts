import { OrderFields, RefusalFields } from './fragments.ts';
import { graphql } from './graphql.ts';

const parts = [OrderFields, RefusalFields] as const;

export const CreateOrder = graphql(
  `mutation ($input: CreateOrderInput!) { createOrder(input: $input) { order { ...Order } error { ...Refusal } } }`,
  parts,
);
export const AddItem = graphql(
  `mutation ($input: AddItemInput!) { addItem(input: $input) { order { ...Order } error { ...Refusal } } }`,
  parts,
);
export const UpdateItems = graphql(
  `mutation ($input: UpdateItemsInput!) { updateItems(input: $input) { order { ...Order } error { ...Refusal } } }`,
  parts,
);
export const UpdateOrder = graphql(
  `mutation ($input: UpdateOrderInput!) { updateOrder(input: $input) { order { ...Order } error { ...Refusal } } }`,
  parts,
);
export const SendToKitchen = graphql(
  `mutation ($input: SendToKitchenInput!) { sendToKitchen(input: $input) { order { ...Order } error { ...Refusal } } }`,
  parts,
);
export const MergeOrders = graphql(
  `mutation ($input: MergeOrdersInput!) { mergeOrders(input: $input) { order { ...Order } error { ...Refusal } } }`,
  parts,
);
export const CancelOrder = graphql(
  `mutation ($input: CancelOrderInput!) { cancelOrder(input: $input) { order { ...Order } error { ...Refusal } } }`,
  parts,
);
export const Checkout = graphql(
  `mutation ($input: CheckoutInput!) { checkout(input: $input) { order { ...Order } error { ...Refusal } } }`,
  parts,
);
export const ReopenOrder = graphql(
  `mutation ($input: ReopenOrderInput!) { reopenOrder(input: $input) { order { ...Order } error { ...Refusal } } }`,
  parts,
);
export const StartPayment = graphql(
  `mutation ($input: StartPaymentInput!) { startPayment(input: $input) { order { ...Order } error { ...Refusal } } }`,
  parts,
);
export const CancelPayment = graphql(
  `mutation ($input: CancelPaymentInput!) { cancelPayment(input: $input) { order { ...Order } error { ...Refusal } } }`,
  parts,
);
export const SettlePayment = graphql(
  `mutation ($input: SettlePaymentInput!) { settlePayment(input: $input) { order { ...Order } error { ...Refusal } } }`,
  parts,
);
export const CorrectPayment = graphql(
  `mutation ($input: CorrectPaymentInput!) { correctPayment(input: $input) { order { ...Order } error { ...Refusal } } }`,
  parts,
);
export const RefundOrder = graphql(
  `mutation ($input: RefundOrderInput!) { refundOrder(input: $input) { order { ...Order } error { ...Refusal } } }`,
  parts,
);
export const SettleRefund = graphql(
  `mutation ($input: SettleRefundInput!) { settleRefund(input: $input) { order { ...Order } error { ...Refusal } } }`,
  parts,
);
export const WriteOffOrder = graphql(
  `mutation ($input: WriteOffOrderInput!) { writeOffOrder(input: $input) { order { ...Order } error { ...Refusal } } }`,
  parts,
);
export const SplitOrder = graphql(
  `mutation ($input: SplitOrderInput!) {
    splitOrder(input: $input) { order { ...Order } newOrders { id } error { ...Refusal } }
  }`,
  parts,
);
