// Sets the three records side by side: what clients were told, what the providers did, and what is stored.
import { isOpen } from './operations.ts';
import { gist, RECORDED, Tally } from './told.ts';

/** A row of the table. `differs` returns what is wrong with an item, if anything. */
export function check(name, items, differs) {
  const all = [...items];
  return { name, compared: all.length, differences: all.map(differs).filter(Boolean) };
}

export function figure(name, found, expected) {
  return { name: `${name}: ${found}`, compared: 1, differences: found === expected ? [] : [`expected ${expected}`] };
}

export function sum(items, amountOf) {
  return items.reduce((total, item) => total + amountOf(item), 0);
}

/** Straight from the tables, so that no code of the server's stands between. */
export async function readStored(rig) {
  const rows = async (query) => (await rig.sql(`SELECT to_json(r) AS row FROM (${query}) r`)).map(({ row }) => row);
  const byId = (list) => new Map(list.map((row) => [row.id, row]));
  const orders = byId(await rows('SELECT id, version, status, total, lines FROM "SaleOrder"'));
  const payments = byId(
    await rows(`SELECT id, "orderId", version, status, amount, received, applied, replaced, "txnRef", "accountId"
      FROM "Payment" ORDER BY "createdAt", id`),
  );
  const refunds = byId(await rows('SELECT id, "paymentId", status, amount, "refundRef" FROM "Refund"'));
  for (const order of orders.values()) {
    order.items = order.lines.map(({ name, quantity, sent }) => ({
      name,
      quantity: quantity / 1000,
      sent: sent / 1000,
    }));
    Object.assign(order, { payments: [], paid: 0 });
  }
  for (const payment of payments.values()) {
    const order = orders.get(payment.orderId);
    order.payments.push(payment);
    order.paid += payment.applied;
    payment.refunds = [];
  }
  for (const refund of refunds.values()) payments.get(refund.paymentId).refunds.push(refund);
  const history = await rows(`SELECT "orderId", action, count(*) FROM "OrderEvent" GROUP BY 1, 2`);
  const recorded = history.filter(({ action }) => RECORDED.includes(action));
  return {
    orders,
    payments,
    refunds,
    changes: new Tally(recorded.map(({ orderId, action, count }) => [`${orderId} ${action}`, count])),
    tickets: byId(await rows('SELECT id, version, "readyAt" FROM "Ticket"')),
    stock: await rows(
      'SELECT name, available / 1000 AS available FROM "Stock" JOIN "Product" USING (id) WHERE tracked',
    ),
    discrepancies: await rows('SELECT kind, key, "orderId", "txnRef", amount, "resolvedAt" FROM "Discrepancy"'),
  };
}

function keysOf(...collections) {
  return new Set(collections.flatMap((collection) => [...collection.keys()]));
}

export function toldAgainstStored({ told }, stored) {
  const movement = (id) => stored.payments.get(id) ?? stored.refunds.get(id);
  return [
    check('Each acknowledged change is stored once, and no other is', keysOf(told.changes, stored.changes), (key) => {
      const [said, kept] = [told.changes.of(key), stored.changes.of(key)];
      return said !== kept && `${key}: acknowledged ${said}, stored ${kept}`;
    }),
    check("An order's dishes are the sum of its acknowledged edits", stored.orders.values(), ({ id, items }) => {
      const excess = new Tally(told.dishes.get(id));
      for (const { name, quantity } of items) excess.add(name, -quantity);
      const wrong = [...excess].filter(([, quantity]) => quantity !== 0);
      return wrong.length > 0 && `${id}: acknowledged less stored is ${wrong.join('; ')}`;
    }),
    check('The newest snapshot that anyone saw is stored', told.orders.values(), (seen) => {
      const kept = stored.orders.get(seen.id);
      const holds = kept?.version > seen.version || (kept?.version === seen.version && gist(kept) === gist(seen));
      return !holds && `${seen.id}: saw ${seen.version} ${gist(seen)}, stored ${kept?.version} ${kept && gist(kept)}`;
    }),
    check(
      'The stored payments and refunds are those acknowledged',
      keysOf(told.payments, told.refunds, stored.payments, stored.refunds),
      (id) => {
        if (!movement(id)) return `${id} is not stored`;
        return !told.payments.has(id) && !told.refunds.has(id) && `${id} was never acknowledged`;
      },
    ),
    check('A final status that was shown never changed', told.outcomes, ([id, status]) => {
      return movement(id)?.status !== status && `${id}: shown ${status}, stored ${movement(id)?.status}`;
    }),
    {
      name: 'Snapshots agree, and hold stock for open payments',
      compared: told.snapshots,
      differences: told.contradictions,
    },
  ];
}

export function providerAgainstStored({ rig: { simulator } }, stored) {
  const online = [...stored.payments.values()].filter(({ accountId }) => accountId);
  const byRef = new Map(online.map((payment) => [payment.txnRef, payment]));
  const records = new Map(simulator.transactions().map((record) => [record.txnRef, record]));
  const charged = ({ txnRef }) => records.get(txnRef)?.charged ?? 0;
  const taken = (payment) => (payment.accountId ? charged(payment) : payment.received);
  // A customer who pays a link that they had given up on does pay twice, and is owed.
  const unreplaced = [...stored.orders.values()].filter(({ payments }) => !payments.some(({ replaced }) => replaced));
  return [
    check('Providers charged and refunded what is stored', keysOf(byRef, records), (txnRef) => {
      const payment = byRef.get(txnRef);
      if (!payment) return `${txnRef} is not stored`;
      const sent = payment.refunds.filter(({ status, refundRef }) => refundRef && status === 'REFUNDED');
      const ours = `${payment.received} in, ${sum(sent, ({ amount }) => amount)} out`;
      const theirs = `${charged(payment)} in, ${records.get(txnRef)?.refunded ?? 0} out`;
      return ours !== theirs && `${txnRef}: stored ${ours}; provider ${theirs}`;
    }),
    check('No payment FAILED while the provider took its money', online, (payment) => {
      return payment.status === 'FAILED' && charged(payment) >= payment.amount && payment.txnRef;
    }),
    check('No charge or refund was sent twice', online, ({ txnRef, refunds }) => {
      const { create, charge, refund } = simulator.calls(txnRef);
      return (create + charge > 1 || refund > refunds.length) && txnRef;
    }),
    check('No order was paid twice, or paid and not sold', unreplaced, ({ id, status, total, payments }) => {
      const money = sum(payments, (payment) => (taken(payment) >= payment.amount ? payment.amount : 0));
      const sound = money === 0 || (money <= total && (status === 'COMPLETED' || status === 'PROCESSING'));
      return !sound && `${id} is ${status}, with ${money} đ taken for ${total} đ`;
    }),
    check('Every payment and refund came to an end', [...online, ...stored.refunds.values()], (movement) => {
      return isOpen(movement) && `${movement.id} is ${movement.status}`;
    }),
  ];
}

/** Counts the goods from the orders' lines, and never from the stock's own movements. */
export function stockAgainstSales({ told, recipes }, stored) {
  const left = new Tally();
  const take = (dish, quantity) => {
    for (const part of recipes.get(dish) ?? []) left.add(part, -quantity);
  };
  for (const [dish, quantity] of told.shelved) take(dish, -quantity);
  for (const { id, status, items } of stored.orders.values()) {
    const whole = status === 'COMPLETED' || status === 'PROCESSING';
    if (!told.restocked.has(id)) for (const { name, quantity, sent } of items) take(name, whole ? quantity : sent);
  }
  return check('Nothing was oversold, and the rest is on the shelf', stored.stock, ({ name, available }) => {
    return (
      (left.of(name) < 0 || left.of(name) !== available) && `${name}: ${left.of(name)} unsold, ${available} in stock`
    );
  });
}

export async function soundness({ rig, told }) {
  const breaches = await rig.chot(['audit']);
  const differences = breaches.map(({ rule, count, ids }) => `${rule}: ${count} rows, such as ${ids[0]}`);
  const requests = sum([...told.accepted.values(), ...told.refused.values()], Number);
  return [
    { name: '`chot audit` is clean', compared: 1, differences },
    {
      name: 'No unexpected error, crash or endless wait',
      compared: requests,
      differences: [...rig.crashes, ...told.surprises],
    },
  ];
}
