// A device that uses only the public API.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { buildSchema, getNamedType } from 'graphql';
import { createClient } from 'graphql-ws';
import WebSocket from 'ws';

export const publicSchema = buildSchema(readFileSync(new URL('../../schema.graphql', import.meta.url), 'utf8'));

const REFUND = 'id version method amount rounding status byHand';
export const PAYMENT = `id version method status message amount received owed fee change rounding tender txnRef payUrl qr
  expiresAt replaced refunds { ${REFUND} }`;
export const ORDER = `id number version status note tables { id name } buyer { name taxCode }
  items { id mode name note quantity unitPrice total due sentQuantity refundedQuantity discount { amount percent } modifiers { name } }
  discount { amount percent } subtotal discountTotal serviceCharge vat { percent net vat } total paid balance payable refunded owed
  writtenOff hold { status expiresAt } payments { ${PAYMENT} } paymentState paymentMessage mergedInto { id }`;
export const TICKET = 'id version station orderNumber readyAt items { kind name quantity details note reason }';
export const DISCREPANCY = 'id kind amount txnRef resolution payment { id } evidence { source code amount }';

/** What is asked of each type that a payload can hold. */
const SELECTIONS = {
  UserError: 'code field message(locale: EN) shortages { product { id } requested available }',
  Order: ORDER,
  OrderItem: 'id quantity',
  Payment: PAYMENT,
  Refund: REFUND,
  Product: 'id sku name price vatPercent soldOut archived stock { available held }',
  Ticket: TICKET,
  Discrepancy: DISCREPANCY,
  Shift: 'id openingFloat closedAt counted difference drawer { payments refunds paidIn paidOut expected }',
  Device: 'id name role revokedAt staff { id name }',
  ModifierGroup: 'id name options { id name price }',
  ImportProblem: 'row column message(locale: EN)',
};

/** The document for a mutation, asking for every field of its payload, and whether it takes a key. */
export function mutationDocument(name) {
  const field = publicSchema.getMutationType().getFields()[name];
  const selection = Object.values(getNamedType(field.type).getFields()).map((part) => {
    const type = getNamedType(part.type);
    return 'getFields' in type ? `${part.name} { ${SELECTIONS[type.name] ?? 'id name'} }` : part.name;
  });
  const input = field.args[0]?.type;
  const [declared, passed] = input ? [`($input: ${input})`, '(input: $input)'] : ['', ''];
  const keyed = Boolean(input && getNamedType(input).getFields().idempotencyKey);
  return { query: `mutation ${declared} { ${name}${passed} { ${selection.join(' ')} } }`, keyed };
}

function dataOf({ data, errors }) {
  if (errors) throw Object.assign(new Error(errors[0].message), { code: errors[0].extensions?.code });
  return Object.values(data)[0];
}

export class Tablet {
  #socket;

  constructor(url, token) {
    this.url = url;
    this.token = token;
  }

  /** The whole GraphQL response. */
  async request(query, variables?, operationName?) {
    const headers = {
      'content-type': 'application/json',
      ...(this.token && { authorization: `Bearer ${this.token}` }),
    };
    const body = JSON.stringify({ query, variables, operationName });
    return (await fetch(`${this.url}/graphql`, { method: 'POST', headers, body })).json();
  }

  /** The first field's value. A GraphQL error is thrown, with its `code`. */
  async query(query, variables?) {
    return dataOf(await this.request(query, variables));
  }

  /** A mutation's payload, refused or not. It gets a new idempotency key unless the input has one. */
  try(name, input?) {
    const { query, keyed } = mutationDocument(name);
    return this.query(query, { input: keyed ? { idempotencyKey: randomUUID(), ...input } : input });
  }

  /** The same, but a refusal is thrown. */
  async do(name, input?) {
    const payload = await this.try(name, input);
    if (payload.error) throw Object.assign(new Error(`${name}: ${payload.error.message}`), payload.error);
    return payload;
  }

  order(id) {
    return this.query(`query ($id: ID!) { order(id: $id) { ${ORDER} } }`, { id });
  }

  payment(id) {
    return this.query(`query ($id: ID!) { payment(id: $id) { ${PAYMENT} } }`, { id });
  }

  get socket() {
    this.#socket ??= createClient({
      url: `${this.url.replace('http', 'ws')}/graphql`,
      webSocketImpl: WebSocket,
      connectionParams: this.token ? { authorization: `Bearer ${this.token}` } : undefined,
      retryAttempts: 0,
      lazyCloseTimeout: 600_000,
    });
    return this.#socket;
  }

  /** Collects a subscription's events. `until` resolves with the first, past or future, that passes the test. */
  watch(query, variables?) {
    const events = [];
    let failure;
    let changed = deferred();
    const notify = () => {
      changed.resolve();
      changed = deferred();
    };
    const fail = (error) => {
      failure ??= error;
      notify();
    };
    const stop = this.socket.subscribe(
      { query, variables },
      {
        next(result) {
          try {
            events.push(dataOf(result));
            notify();
          } catch (error) {
            fail(error);
          }
        },
        error: (cause) =>
          fail(
            Object.assign(new Error(cause[0]?.message ?? 'The socket closed'), {
              code: cause[0]?.extensions?.code ?? cause.code,
            }),
          ),
        complete: () => fail(new Error('The subscription ended')),
      },
    );
    const until = async (test = () => true) => {
      for (;;) {
        const event = events.find(test);
        if (event) return event;
        if (failure) throw failure;
        await changed.promise;
      }
    };
    return { events, until, stop };
  }

  watchOrder(orderId) {
    return this.watch(`subscription ($id: ID!) { orderUpdated(orderId: $id) { ${ORDER} } }`, { id: orderId });
  }

  async close() {
    await Promise.resolve(this.#socket?.dispose()).catch(() => {});
    this.#socket = undefined;
  }
}

export function deferred() {
  let resolve;
  const promise = new Promise((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}
