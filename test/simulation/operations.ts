// The mutations that the simulation sends, with no more of each payload than it compares.
import { mutationDocument } from '../support/tablet.ts';

export const ORDER = `id version status total paid items { id name quantity }
  payments { id status method amount txnRef replaced refunds { id status amount byHand } }`;

const order = `order { ${ORDER} }`;
const payment = `${order} payment { id status txnRef payUrl }`;
const refunds = `${order} refunds { id }`;

/** Every order, kitchen and payment mutation. */
export const TRADING = {
  createOrder: `created ${order}`,
  addItem: order,
  updateItems: order,
  clearItems: order,
  updateOrder: order,
  splitOrder: `${order} newOrders { ${ORDER} }`,
  mergeOrders: order,
  cancelOrder: order,
  checkout: order,
  reopenOrder: order,
  writeOffOrder: order,
  sendToKitchen: `${order} tickets { id }`,
  markTicketReady: 'ticket { id }',
  setSoldOut: 'product { id }',
  adjustStock: 'product { id }',
  startPayment: payment,
  cancelPayment: payment,
  settlePayment: payment,
  correctPayment: payment,
  refundOrder: refunds,
  settleRefund: refunds,
  resolveDiscrepancy: 'refunds { id }',
};

const SETTING_UP = {
  saveProduct: 'product { id name }',
  saveTable: 'table { id }',
  createPairingCode: 'code',
  pairDevice: 'token',
  openShift: 'shift { id }',
};

const operations = new Map(
  Object.entries({ ...TRADING, ...SETTING_UP }).map(([name, selection]) => {
    const type = `${name[0].toUpperCase()}${name.slice(1)}Input`;
    const query = `mutation ($input: ${type}!) { ${name}(input: $input) { error { code } ${selection} } }`;
    return [name, { query, keyed: mutationDocument(name).keyed }];
  }),
);

export function operationFor(name) {
  return operations.get(name);
}

export function isOpen({ status }) {
  return status === 'PENDING' || status === 'UNKNOWN';
}

export function isClosed({ status }) {
  return status !== 'DRAFT' && status !== 'PROCESSING';
}
