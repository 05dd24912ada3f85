// IPNs and timeouts in random order. Every charge really times out, and as many IPNs go to payments drawn at random.
import { setTimeout as sleep } from 'node:timers/promises';
import { Buyer, PRICE } from './buyer.ts';
import { check, figure, readStored, soundness, toldAgainstStored } from './compare.ts';
import { Tally } from './told.ts';
import { eventually, inParallel } from './waiting.ts';

const PAYMENTS = 10_000;
const CLIENTS = 20;
const PENDING_PER_CLIENT = 15;
const TIMEOUT_SECONDS = 2;

/** No look-up comes in time to mend what the race broke. */
export const settings = { CHOT_CHARGE_TIMEOUT_SECONDS: TIMEOUT_SECONDS, CHOT_LOOKUP_SECONDS: 86_400 };

export async function play(run, { scale }) {
  const { rig, random } = run;
  const count = Math.max(20, Math.round(PAYMENTS * scale));
  await run.openStore(['momo']);
  const product = await run.product('Hàng sale', PRICE);
  const clients = await run.devices(CLIENTS, 'CASHIER');

  const ipnsFor = new Tally();
  for (let drawn = 0; drawn < count; drawn++) ipnsFor.add(random.below(count));
  const notified = new Set();
  const deliveries = [];
  /** At any moment from the charge until as long after its timeout, and again until a server takes it. */
  const notify = async (txnRef) => {
    await sleep(50 + random.below(TIMEOUT_SECONDS * 2000));
    await eventually(() => rig.simulator.transaction(txnRef));
    const ipn = { path: run.ipnPaths.momo, body: rig.simulator.buildIpn(txnRef).body };
    notified.add(txnRef);
    return eventually(() => rig.deliver(ipn));
  };
  let arrived = 0;
  rig.simulator.policy = ({ txnRef }) => {
    for (let left = ipnsFor.of(arrived++); left > 0; left--) deliveries.push(notify(txnRef));
    return { answer: 'hang', ipn: 'drop' };
  };

  run.progress = () => `${arrived} of ${count} payments`;
  const answers = await inParallel(count, CLIENTS * PENDING_PER_CLIENT, async (_, worker) =>
    (await Buyer.of(clients[worker % CLIENTS], product)).charge(rig.simulator, 'MOMO'),
  );
  const taken = (await Promise.all(deliveries)).filter(Boolean).length;

  run.progress = () => 'comparing';
  const stored = await readStored(rig);
  const raced = answers.filter(({ txnRef }) => notified.has(txnRef));
  const statusOf = ({ id }) => stored.payments.get(id).status;
  const ends = (status) => (payment) => statusOf(payment) !== status && `${payment.txnRef} is ${statusOf(payment)}`;
  // A charge is answered at its timeout, so the answer says which of the two came first.
  const early = raced.filter(({ status }) => status === 'PAID');
  const late = raced.filter(({ status }) => status !== 'PAID');
  run.count('Payments that got an IPN', raced.length);
  return [
    figure('Charges that timed out', arrived, count),
    figure('IPNs', taken, count),
    figure('Got an IPN, and are not paid', raced.filter(ends('PAID')).length, 0),
    check('An IPN, then the timeout: PAID', early, ends('PAID')),
    check('The timeout, then an IPN: PAID', late, ends('PAID')),
    check(
      'The timeout alone: UNKNOWN',
      answers.filter(({ txnRef }) => !notified.has(txnRef)),
      ends('UNKNOWN'),
    ),
    ...toldAgainstStored(run, stored),
    ...(await soundness(run)),
  ];
}
