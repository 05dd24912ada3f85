// A tablet that sends each request again, with the same key, until it has a definite answer.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { ORDER, operationFor } from './operations.ts';
import { Socket, send } from './transport.ts';
import { eventually } from './waiting.ts';

const RETRY_MS = 150;
/** By then a server has done a command that it was sent, or given it up as BUSY. */
const IN_FLIGHT_MS = 6000;
/** Stands in for a payload, so that a run against a broken server still gets as far as comparing. */
const FAULT = { error: { code: 'SERVER_FAULT' }, newOrders: [], nodes: [] };

export class Device {
  /** Sends its queries and mutations over its WebSocket. */
  overSocket = false;
  /** What befalls the next mutation: nothing, 'answer dropped' or 'sent twice'. */
  mishap = () => undefined;
  #run;
  #authorization;
  #socket;

  constructor(run, token) {
    this.#run = run;
    this.#authorization = `Bearer ${token}`;
  }

  #connected() {
    const url = (!this.#socket || this.#socket.closed) && this.#run.rig.nextUrl();
    if (url) this.#socket = new Socket(url, this.#authorization);
    return this.#socket?.closed ? undefined : this.#socket;
  }

  /** Whether there was a socket to drop. */
  dropSocket() {
    if (!this.#socket || this.#socket.closed) return false;
    this.#socket.drop();
    return true;
  }

  /** The GraphQL response, or nothing if none came. */
  async #exchange(payload, attempts) {
    if (!this.overSocket) {
      const url = this.#run.rig.nextUrl();
      if (!url) return;
      const headers = { authorization: this.#authorization };
      return send(`${url}/graphql`, JSON.stringify(payload), headers).then(
        ({ body }) => JSON.parse(body),
        () => undefined,
      );
    }
    const socket = this.#connected();
    const response = socket && (await new Promise((resolve) => socket.start(payload, resolve, resolve)));
    if (!response && socket?.dropped) attempts.inFlightUntil = Date.now() + IN_FLIGHT_MS;
    return response;
  }

  /** The response's one field. Nothing if the request should be sent again, and FAULT if that would not help. */
  #valueOf({ data, errors }) {
    if (!errors) return Object.values(data)[0];
    const [{ message, extensions, path }] = errors;
    if (['BUSY', 'OUTCOME_UNKNOWN'].includes(extensions?.code))
      return void this.#run.count(`Answered ${extensions.code}`);
    this.#run.told.surprises.push(`${path ?? 'request'}: ${message}`);
    return FAULT;
  }

  async #ask(payload) {
    const attempts = { inFlightUntil: 0 };
    const attempt = async () => {
      const response = await this.#exchange(payload, attempts);
      const value = response && this.#valueOf(response);
      // A refusal does not use up the key, so an earlier copy that is still on its way could yet be accepted.
      const early = value?.error && Date.now() < attempts.inFlightUntil;
      if (value && !early && value.error?.code !== 'BUSY') return value;
      this.#run.count('Requests sent again for want of an answer');
    };
    const value = await eventually(attempt, { everyMs: RETRY_MS });
    if (!value) throw new Error(`Never answered: ${JSON.stringify(payload)}`);
    return value;
  }

  query(query, variables?) {
    return this.#ask({ query, variables });
  }

  /** A mutation's payload, refused or not. It goes into the record of what clients were told. */
  async try(name, fields) {
    const { query, keyed } = operationFor(name);
    const input = keyed ? { idempotencyKey: randomUUID(), ...fields } : fields;
    const ask = () => this.#ask({ query, variables: { input } });
    const mishap = keyed && this.mishap();
    if (mishap) this.#run.count(`Requests: ${mishap}`);
    if (mishap === 'answer dropped') await ask();
    const answers = await Promise.all(mishap === 'sent twice' ? [ask(), ask()] : [ask()]);
    const payload = answers.find(({ error }) => !error) ?? answers[0];
    this.#run.told.answer(name, input, payload);
    return payload;
  }

  async do(name, fields) {
    const payload = await this.try(name, fields);
    if (payload.error) throw new Error(`${name} was refused: ${payload.error.code}`);
    return payload;
  }

  /** Subscribes, and again after each break. `hear` is told which connection an event came by. */
  subscribe(query, variables, hear) {
    let stopped = false;
    let stop;
    const follow = async () => {
      for (let connection = 0; !stopped; connection++) {
        const socket = this.#connected();
        const next = (response) => {
          const event = this.#valueOf(response);
          if (event && event !== FAULT) hear(event, connection);
        };
        if (socket) {
          await new Promise((end) => {
            stop = socket.start({ query, variables }, next, end);
          });
        }
        await sleep(RETRY_MS);
      }
    };
    void follow();
    return () => {
      stopped = true;
      stop?.();
    };
  }

  async order(id) {
    const order = await this.query(`query ($id: ID!) { order(id: $id) { ${ORDER} } }`, { id });
    this.#run.told.see(order);
    return order;
  }
}
