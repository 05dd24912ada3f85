// Queries and mutations over HTTP, subscriptions over the socket. There is no cache: state/ keeps what is shown.
import {
  type AnyVariables,
  Client,
  type CombinedError,
  createRequest,
  type DocumentInput,
  fetchExchange,
  subscriptionExchange,
} from '@urql/core';
import { backOff, socket, token } from './socket.ts';

/** Longer than the 30 s that a wallet charge can take. */
const REPLY_WAIT_MS = 45_000;

const client = new Client({
  url: '/graphql',
  preferGetMethod: false,
  fetchOptions: () => ({ headers: token.value ? { authorization: `Bearer ${token.value}` } : undefined }),
  fetch: (url, init) => fetch(url, { ...init, signal: AbortSignal.timeout(REPLY_WAIT_MS) }),
  exchanges: [
    fetchExchange,
    subscriptionExchange({
      forwardSubscription: ({ query = '', variables }) => ({
        subscribe: (sink) => ({ unsubscribe: socket.subscribe({ query, variables }, sink) }),
      }),
    }),
  ],
});

/** A request that got no payload. */
export class Failure extends Error {
  readonly code: unknown;
  readonly reason: unknown;

  constructor({ graphQLErrors: [first], message }: CombinedError) {
    super(first?.message ?? message);
    this.code = first?.extensions.code;
    this.reason = first?.extensions.reason;
  }

  /** No code means that Chốt never answered: the network failed, or a proxy sent its own 502 or 503. */
  get transient(): boolean {
    return this.code === undefined || this.code === 'BUSY' || this.code === 'OUTCOME_UNKNOWN';
  }
}

function failureOf(error: CombinedError): Failure {
  const failure = new Failure(error);
  // The device was revoked.
  if (failure.code === 'UNAUTHENTICATED') token.value = null;
  return failure;
}

let requestCount = 0;

/** Sends a query or mutation once. */
export async function send<Result, Variables extends AnyVariables>(
  kind: 'query' | 'mutation',
  document: DocumentInput<Result, Variables>,
  variables: Variables,
): Promise<Result | Failure> {
  // A key of its own, or urql would answer with an equal query that began before the latest change.
  const request = { ...createRequest(document, variables), key: ++requestCount };
  const { data, error } = await client.executeRequestOperation(client.createRequestOperation(kind, request));
  return error ? failureOf(error) : (data as Result);
}

/** Asks until there is an answer, or until nobody wants one. */
export async function query<Result, Variables extends AnyVariables>(
  document: DocumentInput<Result, Variables>,
  variables: Variables,
  wanted: () => boolean = () => true,
): Promise<Result | Failure> {
  for (let tries = 0; ; tries++) {
    const reply = await send('query', document, variables);
    if (!(reply instanceof Failure && reply.transient && wanted())) return reply;
    await backOff(tries);
  }
}

/** Listens until the returned function is called. Each start sends the current state, so starting again misses nothing. */
export function subscribe<Result, Variables extends AnyVariables>(
  document: DocumentInput<Result, Variables>,
  variables: Variables,
  onEvent: (event: Result) => void,
  onMissing?: () => void,
): () => void {
  let stopped = false;
  let current: { unsubscribe(): void } | undefined;
  const start = (): void => {
    if (stopped) return;
    current = client.subscription(document, variables).subscribe(async ({ data, error, hasNext }) => {
      const failure = error && failureOf(error);
      // Giving up on any other failure would leave the screen frozen, with no banner to say so.
      if (failure?.code === 'NOT_FOUND' || failure?.code === 'INVALID_INPUT') return onMissing?.();
      if (data && !failure) onEvent(data);
      if (hasNext && !failure) return;
      await backOff(3);
      current?.unsubscribe();
      start();
    });
  };
  start();
  return () => {
    stopped = true;
    current?.unsubscribe();
  };
}
