import type { Merchant, ProviderName } from './books.ts';

export type Operation = 'create' | 'charge' | 'query' | 'cancel' | 'refund' | 'refundQuery';

/** `repeat` sends that many copies at once. */
export type IpnDelivery = 'send' | 'drop' | { delayMs: number } | { repeat: number };

/** What becomes of one call. Whatever is left out goes well. */
export interface Fault {
  /** `lost` never reaches the provider. A declined query is answered "busy". */
  effect?: 'approve' | 'decline' | 'lost';
  /** `error` is an HTTP 5xx, and `drop` breaks the connection. A lost call has no real answer, so it gets `drop`. */
  answer?: 'normal' | 'hang' | 'drop' | 'error' | 'garbage' | { delayMs: number };
  /** For a charge, the only call that causes a notification. */
  ipn?: IpnDelivery;
}

export interface Call {
  provider: ProviderName;
  merchant: string;
  operation: Operation;
  /** The payment's reference, also for a refund. Empty if the call names nothing that the provider knows. */
  txnRef: string;
}

export type Policy = (call: Call) => Fault | undefined;

/** A call held at the provider's door: nothing has happened yet, and nothing has been answered. */
export interface Pause {
  started: Promise<Call>;
  approve(rest?: Omit<Fault, 'effect'>): void;
  decline(rest?: Omit<Fault, 'effect'>): void;
}

export type CallCounts = Record<Operation, number>;

export const lateIpn: IpnDelivery = { delayMs: 10_000 };

/** By the last two digits of a wallet code, so that a person at a till can try each without a script. */
const walletFates: Record<string, Fault> = {
  '01': { effect: 'decline' },
  '02': { answer: 'hang', ipn: 'drop' },
  '03': { effect: 'decline', answer: 'hang', ipn: 'drop' },
  '04': { answer: 'error', ipn: { delayMs: 3_000 } },
};

type Step = (call: Call) => Fault | Promise<Fault>;

function noCalls(): CallCounts {
  return { create: 0, charge: 0, query: 0, cancel: 0, refund: 0, refundQuery: 0 };
}

/** Counts each authentic call and decides its fate: by its merchant's script, then the policy, then the wallet code. */
export class Faults {
  policy: Policy | undefined;
  readonly #scripts = new Map<Merchant, Partial<Record<Operation, Step[]>>>();
  readonly #counts = new Map<Merchant | string | undefined, CallCounts>();

  script(merchant: Merchant, operation: Operation, step: Step): void {
    const scripts = this.#scripts.get(merchant) ?? {};
    this.#scripts.set(merchant, { ...scripts, [operation]: [...(scripts[operation] ?? []), step] });
  }

  pause(merchant: Merchant, operation: Operation): Pause {
    let release: (fault: Fault) => void;
    const released = new Promise<Fault>((resolve) => {
      release = resolve;
    });
    const started = new Promise<Call>((resolve) => {
      this.script(merchant, operation, (call) => {
        resolve(call);
        return released;
      });
    });
    return {
      started,
      approve: (rest) => release({ ...rest, effect: 'approve' }),
      decline: (rest) => release({ ...rest, effect: 'decline' }),
    };
  }

  async fateOf(merchant: Merchant, operation: Operation, txnRef: string, walletCode = ''): Promise<Fault> {
    for (const scope of [undefined, merchant, txnRef]) {
      const counts = this.#counts.get(scope) ?? noCalls();
      counts[operation] += 1;
      this.#counts.set(scope, counts);
    }
    const call: Call = { provider: merchant.provider, merchant: merchant.id, operation, txnRef };
    const step = this.#scripts.get(merchant)?.[operation]?.shift();
    return step?.(call) ?? this.policy?.(call) ?? walletFates[walletCode.slice(-2)] ?? {};
  }

  counts(scope?: Merchant | string): CallCounts {
    return { ...(this.#counts.get(scope) ?? noCalls()) };
  }
}
