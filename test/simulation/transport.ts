// HTTP and graphql-ws at their barest, so that the servers get most of the machine.
import { Agent, request } from 'node:http';
import WebSocket from 'ws';
import { PATIENCE_MS } from './waiting.ts';

const agent = new Agent({ keepAlive: true, timeout: 60_000 });

/** A POST of JSON, or a GET if the body is empty. */
export function send(url, body, headers = {}) {
  return new Promise((resolve, reject) => {
    const options = { agent, method: body ? 'POST' : 'GET', timeout: PATIENCE_MS };
    const call = request(url, { ...options, headers: { 'content-type': 'application/json', ...headers } }, (reply) => {
      let received = '';
      reply.setEncoding('utf8').on('data', (chunk) => {
        received += chunk;
      });
      reply.on('end', () => resolve({ status: reply.statusCode, body: received })).on('error', reject);
    });
    call.on('timeout', () => call.destroy(new Error('No answer')));
    call.on('error', reject).end(body);
  });
}

/** One connection. When it closes, each of its operations hears `end`, and it is of no further use. */
export class Socket {
  closed = false;
  /** Closed from this side, so the server may still be working on what it was sent. */
  dropped = false;
  #socket;
  #operations = new Map();
  #unsent = [];
  #lastId = 0;

  constructor(url, authorization) {
    const socket = new WebSocket(`${url.replace('http', 'ws')}/graphql`, 'graphql-transport-ws');
    this.#socket = socket;
    socket.on('open', () => socket.send(JSON.stringify({ type: 'connection_init', payload: { authorization } })));
    socket.on('message', (data) => this.#receive(JSON.parse(data)));
    // Every error is followed by a close.
    socket.on('error', () => {});
    socket.on('close', () => {
      this.closed = true;
      for (const id of [...this.#operations.keys()]) this.#receive({ id, type: 'complete' });
    });
  }

  #receive({ id, type, payload }) {
    if (type === 'connection_ack') {
      for (const message of this.#unsent) this.#socket.send(message);
      this.#unsent = undefined;
    }
    const operation = this.#operations.get(id);
    if (!operation) return;
    if (type === 'next') return operation.next(payload);
    this.#operations.delete(id);
    if (type === 'error') operation.next({ errors: payload });
    operation.end();
  }

  #send(message) {
    if (this.#unsent) this.#unsent.push(JSON.stringify(message));
    else this.#socket.send(JSON.stringify(message));
  }

  /** Returns the way to stop it. */
  start(payload, next, end) {
    const id = String(++this.#lastId);
    this.#operations.set(id, { next, end });
    this.#send({ id, type: 'subscribe', payload });
    return () => this.#operations.delete(id) && this.#send({ id, type: 'complete' });
  }

  /** With no goodbye, as when the Wi-Fi goes. */
  drop() {
    this.dropped = true;
    this.#socket.terminate();
  }
}
