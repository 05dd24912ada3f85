// The WebSocket that carries subscriptions. Whether it is up is what the till calls being online.
import { signal } from '@preact/signals';
import { createClient } from 'graphql-ws';
import { stored } from './stored.ts';

/** Wi-Fi that drops closes no socket: only a ping that goes unanswered shows it. */
const PING_MS = 5000;
const PONG_WAIT_MS = 5000;
/** Short, because a customer is waiting, and a shop has few devices to crowd the server with. */
const RETRY_MAX_MS = 3000;

export const token = stored('token');
export const online = signal(false);

/** Waits before another try: longer each time, and at random, so that devices do not all return at once. */
export function backOff(tries: number): Promise<void> {
  const delayMs = Math.min(RETRY_MAX_MS, 250 * 2 ** tries) * (0.5 + Math.random() / 2);
  return new Promise((resolve) => setTimeout(resolve, delayMs));
}

let pongTimer: ReturnType<typeof setTimeout> | undefined;

export const socket = createClient({
  url: `${location.origin.replace('http', 'ws')}/graphql`,
  connectionParams: () => ({ authorization: `Bearer ${token.value}` }),
  connectionAckWaitTimeout: PONG_WAIT_MS,
  keepAlive: PING_MS,
  retryAttempts: Number.POSITIVE_INFINITY,
  shouldRetry: () => true,
  retryWait: backOff,
  on: {
    connected() {
      online.value = true;
    },
    closed() {
      clearTimeout(pongTimer);
      online.value = false;
    },
    ping(received) {
      if (!received) pongTimer = setTimeout(() => socket.terminate(), PONG_WAIT_MS);
    },
    pong(received) {
      if (received) clearTimeout(pongTimer);
    },
  },
});

addEventListener('offline', () => socket.terminate());
