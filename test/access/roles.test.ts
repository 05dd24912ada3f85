// Every root field of the schema, against every role and against another store's ids.
import { randomUUID } from 'node:crypto';
import { getNamedType, getNullableType, isInputObjectType, isLeafType, isListType } from 'graphql';
import { expect, test } from 'vitest';
import { useServer } from '../support/server.ts';
import { WALLET_CODE } from '../support/shop.ts';
import { publicSchema, Tablet } from '../support/tablet.ts';

const server = useServer({ CHOT_LOOKUP_SECONDS: '600' });

/** What each role may use, besides all that the roles before it may, in a shop with no staff. */
const ADDS = {
  NOBODY: 'ipn pairDevice',
  DISPLAY: `me staff signIn signOut tables categories modifierGroups product products menuUpdated order orders receipt
    payment orderUpdated paymentUpdated storeOrders`,
  KITCHEN: 'kitchenTickets markTicketReady setSoldOut',
  WAITER: 'createOrder addItem updateOrder updateItems clearItems mergeOrders splitOrder cancelOrder sendToKitchen',
  CASHIER: 'checkout reopenOrder startPayment cancelPayment openPayments currentShift openShift moveCash closeShift',
  MANAGER: `refundOrder settleRefund settlePayment correctPayment writeOffOrder discrepancies resolveDiscrepancy
    trialBalance ledgerEntries salesReport shifts saveProduct saveCategory deleteCategory saveModifierGroup saveTable
    importMenu menuCsv adjustStock countStock stockMovements devices createPairingCode revokeDevice saveStaff updateStore`,
};
const ROLES = Object.keys(ADDS);
const allowedTo = (role) => ROLES.slice(0, ROLES.indexOf(role) + 1).flatMap((lower) => ADDS[lower].split(/\s+/));

const FIELDS = ['query', 'mutation', 'subscription'].flatMap((operation) =>
  Object.values(publicSchema.getRootType(operation).getFields()).map((field) => ({ operation, ...field })),
);

/** Optional fields without which an input would be refused before its ids are looked at. */
const ALSO = { addItem: ['productId'], refundOrder: ['amount'], saveStaff: ['pin'], correctPayment: ['tender'] };
const TEXTS = { pin: '2468', tender: 'Thẻ' };
const SCALARS = { Int: 1, Money: 1000, Quantity: 1, Boolean: false };

/** The path of each id among these arguments or input fields. */
function idPaths(fields, above = []) {
  return fields.flatMap(({ name, type }) => {
    const named = getNamedType(type);
    if (isInputObjectType(named)) return idPaths(Object.values(named.getFields()), [...above, name]);
    return named.name === 'ID' ? [[...above, name].join('.')] : [];
  });
}

/** Values for what is required, and for what leads to `wanted`. */
function sample(root, fields, idAt, wanted = '', above = []) {
  const entries = fields.flatMap(({ name, type }) => {
    const path = [...above, name];
    const needed = getNullableType(type) !== type || ALSO[root]?.includes(name);
    if (!needed && !`${wanted}.`.startsWith(`${path.join('.')}.`)) return [];
    const named = getNamedType(type);
    let value = SCALARS[named.name] ?? named.getValues?.()[0].name ?? TEXTS[name] ?? randomUUID();
    if (named.name === 'ID') value = idAt(path.join('.'));
    if (isInputObjectType(named)) value = sample(root, Object.values(named.getFields()), idAt, wanted, path);
    return [[name, isListType(getNullableType(type)) ? [value] : value]];
  });
  const values = Object.fromEntries(entries);
  if (root === 'refundOrder' && values.items) delete values.amount;
  return values;
}

/** The field's value, or the code of the error that it throws. */
function call(tablet, { operation, name, args, type }, variables) {
  const parts = isLeafType(getNamedType(type)) ? undefined : getNamedType(type).getFields();
  const selection = parts?.error ? 'error { code field }' : parts?.nodes ? 'nodes { id }' : '__typename';
  const list = (each) => (args.length > 0 ? `(${args.map(each)})` : '');
  const query = `${operation} ${list((arg) => `$${arg.name}: ${arg.type}`)} {
    ${name}${list((arg) => `${arg.name}: $${arg.name}`)} ${parts ? `{ ${selection} }` : ''} }`;
  const answer = operation === 'subscription' ? tablet.watch(query, variables).until() : tablet.query(query, variables);
  return answer.catch((error) => ({ thrown: error.code }));
}

test('the table of roles names every field once', () => {
  expect(allowedTo('MANAGER').sort()).toEqual(FIELDS.map(({ name }) => name).sort());
});

test.each(ROLES)('%s can use its own fields and no others', async (role) => {
  const shop = await server.shop();
  const tablet = role === 'NOBODY' ? new Tablet(server.url) : await shop.tablet(role);
  const [got, expected] = [{}, {}];
  for (const field of FIELDS) {
    const thrown = (
      await call(
        tablet,
        field,
        sample(field.name, field.args, () => randomUUID()),
      )
    )?.thrown;
    // A socket with no token is closed before it can name a field.
    got[field.name] = { NOT_FOUND: 'allowed', 4403: 'UNAUTHENTICATED' }[thrown] ?? thrown ?? 'allowed';
    const refusal = role === 'NOBODY' ? 'UNAUTHENTICATED' : 'FORBIDDEN';
    expected[field.name] = allowedTo(role).includes(field.name) ? 'allowed' : refusal;
  }
  await tablet.close();
  expect(got).toEqual(expected);
});

/** A store with one of everything that has an id. `idOf` picks the one that an input field means. */
async function furnished() {
  const shop = await server.shop();
  const made = async (name, input) => Object.values(await shop.do(name, input)).find((part) => part?.id);
  const account = await shop.connect('MOMO');
  const group = await made('saveModifierGroup', { name: 'Cỡ', min: 0, max: 1, options: [{ name: 'L' }] });
  const [category, table] = [await made('saveCategory', { name: 'Món' }), await made('saveTable', { name: '1' })];
  const product = await shop.product({ stock: 9, modifierGroupIds: [group.id], categoryId: category.id });
  const draft = await shop.draft([product], { tableId: table.id });
  const { tickets } = await shop.do('sendToKitchen', { orderId: draft.id });
  const { order: sold, payment } = await shop.pay(await shop.checkedOut([product]), 'MOMO', {
    paymentCode: WALLET_CODE,
  });
  const { refunds } = await shop.do('refundOrder', { orderId: sold.id, amount: 1000, inCash: true, reason: 'Nguội' });
  const paying = await shop.checkedOut([product]);
  const link = (await shop.pay(paying, 'MOMO')).payment;
  await server.simulator.sendIpn(link.txnRef, { amount: 1000 });
  const ids = {
    order: draft,
    sourceOrder: await shop.draft(),
    item: draft.items[0],
    ...{ product, category, table, payment, modifierGroup: group, modifier: group.options[0] },
    ...{ replacesPayment: link, refund: refunds[0], ticket: tickets[0], account: { id: account.accountId } },
    discrepancy: (await shop.discrepancies())[0],
    shift: await made('openShift', { openingFloat: 0 }),
    staff: await made('saveStaff', { name: 'Hà', role: 'MANAGER', pin: TEXTS.pin }),
    device: { id: (await shop.tablet()).deviceId },
  };
  const special = {
    refundOrder: { order: sold, item: sold.items[0] },
    startPayment: { order: paying },
    ledgerEntries: { order: sold },
  };
  function idOf(root, path) {
    const name = path.split('.').at(-1);
    const kind =
      name === 'id' ? root.replace(/^save(.)/, (_, first) => first.toLowerCase()) : name.replace(/Ids?$/, '');
    return (special[root]?.[kind] ?? ids[kind]).id;
  }
  return { shop, idOf };
}

async function rowsOf({ storeId }) {
  const tables = await server.sql("SELECT table_name FROM information_schema.columns WHERE column_name = 'storeId'");
  // Look-ups reschedule payments on their own, and any real change to one shows in its order's version.
  const reads = tables
    .filter(({ table_name: name }) => name !== 'Payment')
    .map(({ table_name: name }) => `SELECT r::text FROM "${name}" r WHERE "storeId" = $1`);
  return server.sql(`${reads.join(' UNION ALL ')} ORDER BY 1`, [storeId]);
}

test("another store's id, in any place that takes one, is as unknown as one that was never made", async () => {
  const [ours, theirs] = await Promise.all([furnished(), furnished()]);
  const before = await rowsOf(theirs.shop);
  const [got, expected] = [{}, {}];
  // An IPN's credential is its signature, not a device of some store.
  for (const field of FIELDS.filter(({ name }) => name !== 'ipn')) {
    for (const path of idPaths(field.args)) {
      const idAt = (at) => (at === path ? theirs : ours).idOf(field.name, at);
      const answer = await call(ours.shop, field, sample(field.name, field.args, idAt, path));
      const key = `${field.name} ${path}`;
      const at = answer?.error?.field?.filter((step) => !/^\d+$/.test(step)).join('.');
      got[key] = answer?.error ? `${answer.error.code} input.${at}` : (answer?.thrown ?? answer?.nodes ?? answer ?? []);
      expected[key] = { query: [], mutation: `NOT_FOUND ${path}`, subscription: 'NOT_FOUND' }[field.operation];
    }
  }
  expect(got).toEqual(expected);
  expect(await rowsOf(theirs.shop)).toEqual(before);
});

test("a new store's lists show nothing of another's", async () => {
  await furnished();
  const shop = await server.shop();
  const lists = FIELDS.filter(({ operation, type, args }) => {
    const required = args.some((arg) => getNullableType(arg.type) !== arg.type);
    return operation === 'query' && !required && /^\[|Connection/.test(String(type));
  });
  const sizes = {};
  for (const field of lists) {
    const answer = await call(shop, field, {});
    sizes[field.name] = (answer.nodes ?? answer).length;
  }
  expect(sizes).toEqual({ ...Object.fromEntries(lists.map(({ name }) => [name, 0])), devices: 1 });
});
