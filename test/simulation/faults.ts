// The bad day's faults: in the network, at the providers, and in the processes.
import { setTimeout as sleep } from 'node:timers/promises';

const CALL_FAULTS = {
  'done, but timed out': { answer: 'hang' },
  'done, but HTTP 502': { answer: 'error' },
  'done, but connection broken': { answer: 'drop' },
  'done, but answer garbled': { answer: 'garbage' },
  'declined, and timed out': { effect: 'decline', answer: 'hang' },
  'lost on the way': { effect: 'lost' },
  declined: { effect: 'decline' },
};
/** In percent. */
const CALLS_FAULTED = { create: 10, charge: 35, query: 15, cancel: 25, refund: 40, refundQuery: 15 };
const IPN_FATES = { prompt: 12, lost: 2, late: 3, repeated: 3 };
const MISHAPS = { none: 46, 'answer dropped': 2, 'sent twice': 2 };
const LATE_MS = 4000;
const SOCKET_DROP_MS = 250;

export class Faults {
  #run;
  #active = true;
  #ipns = new Set();
  #outages;
  #outage = Promise.resolve();
  #gate = Promise.resolve();

  constructor(run, devices, { orders, kills, restarts }) {
    this.#run = run;
    const random = run.random.fork('outages');
    const plan = random.shuffled([...Array(kills).fill('kill'), ...Array(restarts).fill('restart')]);
    this.#outages = plan.map((kind, at) => ({
      atOrder: (orders * (at + 1)) / (plan.length + 1),
      strike: kind === 'kill' ? () => this.#kill(random) : () => this.#restart(random),
    }));
    this.#upsetCalls(run.random.fork('calls'));
    this.#upsetIpns(run.random.fork('ipns'));
    void this.#upsetDevices(run.random.fork('devices'), devices);
  }

  #kill(random) {
    this.#run.count('Servers killed with SIGKILL');
    return this.#run.rig.kill(random.pick(this.#run.rig.servers));
  }

  #restart(random) {
    const crash = random.percent(70);
    this.#run.count(crash ? 'PostgreSQL crashes' : 'PostgreSQL fast restarts');
    return this.#run.rig.restartDatabase(crash ? 'SIGQUIT' : 'SIGINT');
  }

  /** New orders wait until the outages due by now have begun, so that each of them strikes under load. */
  beforeOrder(opened) {
    while (this.#outages[0]?.atOrder <= opened) {
      const { strike } = this.#outages.shift();
      this.#gate = this.#outage;
      this.#outage = this.#outage.then(strike);
    }
    return this.#gate;
  }

  #upsetCalls(random) {
    this.#run.rig.simulator.policy = ({ operation }) => {
      if (!this.#active || !random.percent(CALLS_FAULTED[operation])) return {};
      const name = random.pick(Object.keys(CALL_FAULTS));
      this.#run.count(`Provider calls: ${name}`);
      return CALL_FAULTS[name];
    };
  }

  /** Each copy has a delay of its own, so notifications overtake each other, look-ups and answers. */
  #upsetIpns(random) {
    const { rig } = this.#run;
    rig.onIpn = (ipn) => {
      const fate = this.#active ? random.weighted(IPN_FATES) : 'prompt';
      this.#run.count(`IPNs: ${fate}`);
      const late = random.below(LATE_MS);
      for (const delayMs of { prompt: [0], lost: [], late: [late], repeated: [0, 0, late] }[fate]) {
        const delivery = sleep(delayMs).then(() => rig.deliver(ipn));
        this.#ipns.add(delivery);
        void delivery.then(() => this.#ipns.delete(delivery));
      }
    };
  }

  async #upsetDevices(random, devices) {
    for (const device of devices) {
      device.mishap = () => {
        const mishap = random.weighted(MISHAPS);
        return this.#active && mishap !== 'none' && mishap;
      };
    }
    for (; this.#active; await sleep(SOCKET_DROP_MS)) {
      if (random.pick(devices).dropSocket()) this.#run.count('Sockets dropped');
    }
  }

  async stop() {
    await this.beforeOrder(Infinity);
    await this.#outage;
    this.#active = false;
    await this.#run.rig.simulator.idle();
    await Promise.all(this.#ipns);
  }
}
