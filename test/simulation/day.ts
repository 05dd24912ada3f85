// A bad day in a busy shop.
import { BackOffice } from './back-office.ts';
import {
  check,
  providerAgainstStored,
  readStored,
  soundness,
  stockAgainstSales,
  toldAgainstStored,
} from './compare.ts';
import { Faults } from './faults.ts';
import { TRADING } from './operations.ts';
import { Subscribers } from './subscribers.ts';
import { Visit } from './visit.ts';
import { inParallel } from './waiting.ts';

const HOLD_SECONDS = 2;
const LINK_SECONDS = 4;
const PARTIES_PER_DEVICE = 3;
/** These would mean that a provider contradicted itself, which the simulated ones never do. */
const IMPOSSIBLE = ['PAID_AFTER_FAILED', 'FAILED_AFTER_PAID', 'UNKNOWN_REFERENCE'];

/** Except that, while look-ups fail, one transfer out of two is rightly less than a manager settled. */
function hadTrueCause(run, { kind, key, txnRef }) {
  if (key.endsWith('/FAILED_AFTER_PAID/short')) return run.rig.simulator.transaction(txnRef).transferCount > 1;
  return !IMPOSSIBLE.includes(kind);
}

/** The real times, shrunk and in the same order: a hold ends before a link does. */
export const settings = {
  CHOT_HOLD_SECONDS: HOLD_SECONDS,
  CHOT_PAYMENT_EXPIRY_SECONDS: LINK_SECONDS,
  CHOT_CHARGE_TIMEOUT_SECONDS: 1,
  CHOT_LOOKUP_SECONDS: 0.4,
  CHOT_NOT_FOUND_GRACE_SECONDS: 2,
};

async function openShop(run, options) {
  await run.openStore(['vnpay', 'momo', 'zalopay', 'payos']);
  await run.manager.do('openShift', { openingFloat: 500_000 });
  const tea = await run.product('Trà đá', 21_000, { station: 'Bar' });
  const noodles = await run.product('Phở', 65_000, { station: 'Bếp', stock: options.orders * 5 });
  const scarce = await run.product('Bánh flan', 33_333, { stock: 5 });
  const combo = await run.product('Combo', 89_000, { parts: [noodles, scarce] });
  const coffee = await run.product('Cà phê', 29_000, { station: 'Bar' });
  const devices = await run.devices(options.devices, 'CASHIER');
  for (const [at, device] of devices.entries()) device.overSocket = at % 3 === 0;
  return {
    run,
    devices,
    scarce,
    menu: [tea, tea, noodles, noodles, noodles, coffee, coffee, coffee, scarce, combo],
    subscribers: new Subscribers(run.told),
    holdMs: HOLD_SECONDS * 1000,
  };
}

/** Some providers count a link's life in whole minutes, so its end is brought forward to match ours. */
function expireLinksInTime(simulator) {
  const { policy } = simulator;
  simulator.policy = (call) => {
    const expire = () => simulator.transaction(call.txnRef)?.state === 'open' && simulator.expire(call.txnRef);
    if (call.operation === 'create') setTimeout(expire, LINK_SECONDS * 1000);
    return policy(call);
  };
}

async function trade(day, faults, { orders, devices }) {
  const { run, subscribers } = day;
  const parties = Math.min(devices * PARTIES_PER_DEVICE, Math.ceil(orders / 4));
  const tables = await inParallel(parties, 4, (at) => run.manager.do('saveTable', { name: `Bàn ${at + 1}` }));
  // A table's subscribers stay until its next party has gone, and its last ones until the end.
  const watching = [];
  const leaving = [];
  let done = 0;
  run.progress = () => `${done} of ${orders} orders, ${run.counts.of('Servers killed with SIGKILL')} kills`;
  await inParallel(orders, parties, async (index, seat) => {
    await faults.beforeOrder(index);
    const earlier = watching[seat] ?? [];
    watching[seat] = await new Visit(day, run.random.fork('visit', index)).play(tables[seat].table.id);
    leaving.push(...earlier.map((subscriber) => subscribers.leave(subscriber)));
    done++;
  });
  await Promise.all(leaving);
}

export async function play(run, options) {
  const day = await openShop(run, options);
  const [cook, ...displays] = await run.devices(3, 'KITCHEN');
  for (const display of displays) day.subscribers.add(display, 'store');
  // An order that stays open, which every reconnecting display must be shown again.
  await run.manager.do('createOrder', {});
  const faults = new Faults(run, [...day.devices, run.manager, cook, ...displays], options);
  expireLinksInTime(run.rig.simulator);
  const office = new BackOffice(day, cook);

  await trade(day, faults, options);
  await faults.stop();
  await run.settled();
  await office.stop();
  const cleared = async () => (await office.clearDiscrepancies()) === 0;
  await run.told.eventually(cleared, 300);
  await run.settled();

  run.progress = () => 'comparing';
  const stored = await readStored(run.rig);
  run.count('Orders, split and merged ones included', stored.orders.size);
  for (const name of Object.keys(TRADING)) if (!run.told.accepted.has(name)) run.count(`Never accepted: ${name}`, 0);
  const { tickets, readyTickets } = run.told;
  return [
    ...toldAgainstStored(run, stored),
    check('Tickets are stored, and ready if that was acknowledged', new Set([...tickets, ...readyTickets]), (id) => {
      const ticket = stored.tickets.get(id);
      return (!ticket || Boolean(ticket.readyAt) !== readyTickets.has(id)) && id;
    }),
    ...providerAgainstStored(run, stored),
    check('Each discrepancy had a true cause, and was resolved', stored.discrepancies, (discrepancy) => {
      const { kind, orderId, resolvedAt } = discrepancy;
      return (
        (!hadTrueCause(run, discrepancy) || !resolvedAt) && `${kind} on ${orderId}${resolvedAt ? '' : ', still open'}`
      );
    }),
    stockAgainstSales(run, stored),
    ...(await day.subscribers.checks(stored)),
    ...(await soundness(run)),
  ];
}
