// A sale in which every charge is ambiguous, the stock sells out, and every hold's time passes before anyone knows.
import { Buyer, PRICE } from './buyer.ts';
import {
  figure,
  providerAgainstStored,
  readStored,
  soundness,
  stockAgainstSales,
  sum,
  toldAgainstStored,
} from './compare.ts';
import { eventually, inParallel } from './waiting.ts';

const CHARGES = 3600;
const TOOK_THE_MONEY = 0.6;
const AT_ONCE = 100;

export const settings = {
  CHOT_HOLD_SECONDS: 2,
  CHOT_CHARGE_TIMEOUT_SECONDS: 3,
  CHOT_LOOKUP_SECONDS: 1,
  CHOT_NOT_FOUND_GRACE_SECONDS: 2,
};

/** No charge gets an answer or an IPN, and no look-up an answer, until the returned function is called. */
function stallProviders({ rig, random }, charges, taken) {
  const effects = Array.from({ length: charges }, (_, at) =>
    at < taken ? 'approve' : random.pick(['decline', 'lost']),
  );
  const fates = random
    .shuffled(effects)
    .map((effect) => ({ effect, answer: random.pick(['hang', 'error', 'drop']), ipn: 'drop' }));
  rig.simulator.policy = ({ operation }) => (operation === 'charge' ? fates.pop() : { answer: 'hang' });
  return () => {
    rig.simulator.policy = undefined;
  };
}

/** The clock releasing a hold that was taken after all the others shows that their time has passed too. */
async function outlastHolds(run, device) {
  run.progress = () => 'waiting for the holds to pass their time';
  const witness = await Buyer.of(device, await run.product('Quà tặng', PRICE, { stock: 1 }));
  await witness.checkOut();
  const released = async () => (await device.order(witness.orderId)).status === 'DRAFT';
  if (!(await eventually(released, { everyMs: 200 }))) throw new Error('An unpaid hold was never released');
}

export async function play(run, { scale, devices }) {
  const { rig } = run;
  const charges = Math.max(5, Math.round(CHARGES * scale));
  const taken = Math.round(charges * TOOK_THE_MONEY);
  await run.openStore(['momo', 'zalopay']);
  const product = await run.product('Hàng sale', PRICE, { stock: charges });
  const tills = await run.devices(devices, 'CASHIER');
  const everyone = (doing, work) =>
    inParallel(charges, AT_ONCE, (at) => {
      run.progress = () => `${doing}, ${at + 1} of ${charges}`;
      return work(at, tills[at % tills.length]);
    });
  const walletOf = (at) => (at % 2 ? 'MOMO' : 'ZALOPAY');
  const accepted = (answers) => answers.filter(({ error }) => !error).length;

  const recover = stallProviders(run, charges, taken);
  const buyers = await everyone('ordering', (_, till) => Buyer.of(till, product));
  const rivals = await everyone('others ordering', (_, till) => Buyer.of(till, product));
  const first = await everyone('charging', (at) => buyers[at].charge(rig.simulator, walletOf(at)));
  await outlastHolds(run, tills[0]);
  const meanwhile = await everyone('trying again', (at) =>
    Promise.all([buyers[at].pay(walletOf(at)), rivals[at].pay('CASH')]),
  );

  recover();
  await run.settled();
  const settled = await readStored(rig);
  const ended = (status) => first.filter(({ id }) => settled.payments.get(id).status === status).length;
  const later = await everyone('others buying what came back', (at) => rivals[at].pay('CASH'));

  run.progress = () => 'comparing';
  const stored = await readStored(rig);
  const payments = [...stored.payments.values()];
  return [
    figure('Ambiguous charges', first.filter(({ status }) => status === 'UNKNOWN').length, charges),
    figure('Took the money', rig.simulator.transactions().filter(({ charged }) => charged).length, taken),
    figure('Second charges', accepted(meanwhile.map(([again]) => again)), 0),
    figure('Sold to others meanwhile', accepted(meanwhile.map(([, rival]) => rival)), 0),
    figure('Paid', ended('PAID'), taken),
    figure('Failed', ended('FAILED'), charges - taken),
    figure('Back in stock', settled.stock.find(({ name }) => name === product.name).available, charges - taken),
    figure('Sold to others afterwards', accepted(later), charges - taken),
    figure('Payments to refund', payments.filter(({ received, applied }) => received > applied).length, 0),
    figure(
      'Đồng owed',
      sum(payments, ({ received, applied }) => received - applied),
      0,
    ),
    ...toldAgainstStored(run, stored),
    ...providerAgainstStored(run, stored),
    stockAgainstSales(run, stored),
    ...(await soundness(run)),
  ];
}
