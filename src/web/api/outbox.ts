// Actions that have no certain answer yet. Each is stored before it is sent, and keeps its key until it has one.
import { signal } from '@preact/signals';

const PREFIX = 'chot.outbox.';

export interface Action {
  query: string;
  input: { idempotencyKey: string; orderId?: string; paymentCode?: string };
  /** What to show on the bill while it waits, and in the warning if it is refused. */
  label?: string;
  at: number;
}

// One entry each, so that two tabs never overwrite each other's. If both send one, its key makes that harmless.
function readActions(): Action[] {
  return Object.keys(localStorage)
    .filter((key) => key.startsWith(PREFIX))
    .map((key): Action => JSON.parse(localStorage.getItem(key) as string))
    .sort((a, b) => a.at - b.at);
}

export const outbox = signal<readonly Action[]>(readActions());

/** `crypto.randomUUID` is missing on plain http. */
function newKey(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

export function enqueue(query: string, input: object, label?: string): Action {
  const at = Math.max(Date.now(), (outbox.value.at(-1)?.at ?? 0) + 1);
  const action: Action = { query, input: { ...input, idempotencyKey: newKey() }, label, at };
  // A wallet code can spend the customer's money, and a retry without it would be another request, so such an action
  // is never stored. After a reload, the order itself shows whether the charge began.
  if (!action.input.paymentCode) localStorage.setItem(PREFIX + action.input.idempotencyKey, JSON.stringify(action));
  outbox.value = [...outbox.value, action];
  return action;
}

export function dequeue(action: Action): void {
  localStorage.removeItem(PREFIX + action.input.idempotencyKey);
  outbox.value = outbox.value.filter((other) => other !== action);
}

export function waitingOn(orderId: string): Action[] {
  return outbox.value.filter(({ input }) => input.orderId === orderId);
}
