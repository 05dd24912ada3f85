// How the till changes anything: `act` for a mutation with an idempotency key, `call` for one without.
import { type AnyVariables, type DocumentInput, stringifyDocument } from '@urql/core';
import type { TadaDocumentNode } from 'gql.tada';
import { Failure, send } from '../api/client.ts';
import type { Order, Refusal } from '../api/fragments.ts';
import { type Action, dequeue, enqueue, outbox } from '../api/outbox.ts';
import { backOff, online } from '../api/socket.ts';
import { t } from '../ui/language.ts';
import { inWords } from '../ui/refusal.ts';
import { warn } from '../ui/toasts.tsx';
import { keepOrders } from './orders.ts';

/** Wallets renew their code each minute, and by then the customer may have left. */
const WALLET_RETRY_MS = 60_000;
/** Far inside the 7 days for which the server remembers a key. */
const ACTION_RETRY_MS = 24 * 3_600_000;

interface Payload {
  error: Refusal | null;
  order?: Order | null;
}
type Reply = Record<string, Payload>;

export interface Credentials {
  staffId: string;
  pin: string;
}

/** What a person can be asked in the middle of an action. Each resolves with nothing if they decline. */
interface Prompts {
  signIn(): Promise<unknown>;
  approve(why: string): Promise<Credentials | undefined>;
}
let prompts: Prompts;

function payloadOf(reply: Reply | Failure): Payload | Failure {
  if (reply instanceof Failure) return reply;
  const payload = Object.values(reply)[0] as Payload;
  if (payload.order) keepOrders([payload.order]);
  return payload;
}

async function signedInAfter(answer: Payload | Failure): Promise<boolean> {
  return answer instanceof Failure && answer.reason === 'SIGN_IN' && Boolean(await prompts.signIn());
}

/** The payload of what was done. A refusal is shown to the person, and becomes null. */
function reported(answer: Payload | Failure, label?: string): Payload | null {
  const about = label ? `${label}: ` : '';
  if (answer instanceof Failure) warn(about + explain(answer));
  else if (answer.error) warn(about + inWords(answer.error));
  else return answer;
  return null;
}

export function explain(failure: Failure): string {
  if (failure.transient)
    return t('No answer. Check whether it was done.', 'Không có phản hồi. Hãy kiểm tra xem đã thực hiện chưa.');
  if (failure.reason === 'SIGN_IN') return t('Sign in first.', 'Hãy đăng nhập trước.');
  return failure.code === 'FORBIDDEN'
    ? t('Your role cannot do this.', 'Bạn không có quyền làm việc này.')
    : failure.message;
}

async function deliver({ query, input, label, at }: Action): Promise<Payload | null> {
  const giveUpAt = at + (input.paymentCode ? WALLET_RETRY_MS : ACTION_RETRY_MS);
  // Only ever in memory. The key does not cover it, so a retry after a reload can ask for the PIN again.
  let approval: Credentials | undefined;
  for (let tries = 0; Date.now() < giveUpAt; tries++) {
    const answer = payloadOf(await send<Reply, AnyVariables>('mutation', query, { input: { ...input, approval } }));
    const refusal = answer instanceof Failure ? null : answer.error;
    if (answer instanceof Failure ? answer.transient : refusal?.code === 'BUSY') {
      await backOff(tries);
    } else if (refusal?.code === 'APPROVAL_REQUIRED') {
      approval = await prompts.approve(inWords(refusal));
      if (!approval) return null;
    } else if (!(await signedInAfter(answer))) {
      return reported(answer, label);
    }
  }
  warn(t('An action got no answer in time. Check the order.', 'Một thao tác đã quá hạn gửi. Hãy kiểm tra lại đơn.'));
  return null;
}

/** Each order's actions go one at a time, as they were tapped. A slow charge holds up no other order. */
const lastInLine = new Map<string, Promise<unknown>>();

async function inTurn(action: Action): Promise<Payload | null> {
  const line = action.input.orderId ?? action.input.idempotencyKey;
  const turn = Promise.allSettled([lastInLine.get(line)]).then(() => deliver(action));
  lastInLine.set(line, turn);
  try {
    return await turn;
  } finally {
    dequeue(action);
    if (lastInLine.get(line) === turn) lastInLine.delete(line);
  }
}

/** Sends what the last page left unanswered. */
export function startActing(asking: Prompts): void {
  prompts = asking;
  outbox.value.forEach(inTurn);
}

export function act<Result extends Reply, Input extends { idempotencyKey: string }>(
  document: TadaDocumentNode<Result, { input: Input }>,
  input: NoInfer<Omit<Input, 'idempotencyKey' | 'approval'>>,
  label?: string,
): Promise<Result[keyof Result] | null> {
  return inTurn(enqueue(stringifyDocument(document), input, label)) as Promise<Result[keyof Result] | null>;
}

/** Its dialog can be closed while an action waits. Entering it again would be a second action, with a key of its own. */
export function canStart(document: DocumentInput): boolean {
  return online.value && !outbox.value.some(({ query }) => query === stringifyDocument(document));
}

/** With no key, a repeat might not be harmless, so it is left to the person. */
export async function call<Result extends Reply, Variables extends AnyVariables>(
  document: TadaDocumentNode<Result, Variables>,
  variables: NoInfer<Variables>,
): Promise<Result[keyof Result] | null> {
  const answer = payloadOf(await send<Result, Variables>('mutation', document, variables));
  if (await signedInAfter(answer)) return call(document, variables);
  return reported(answer) as Result[keyof Result] | null;
}
