import type { Server } from 'node:http';
import { type ExecutionArgs, type ExecutionResult, OperationTypeNode } from 'graphql';
import { useServer } from 'graphql-ws/use/ws';
import { type WebSocket, WebSocketServer } from 'ws';
import { schema } from '../api/schema.ts';
import type { Log } from '../platform/log.ts';
import { type Executor, newRequestId, type Results } from './executor.ts';
import { LIMITS, limitExceeded } from './limits.ts';
import { prepare } from './operations.ts';

/** A socket that has not answered one ping by the time of the next is dropped. */
export const PING_MS = 12_000;
/** "Going away", which graphql-ws clients answer by reconnecting. */
const RECONNECT = 1001;
const CLOSE_WAIT_MS = 1000;

type Run = () => Promise<ExecutionResult | Results>;

export interface Sockets {
  count(): number;
  /** Tells each client to reconnect, as soon as it has the answers to its queries and mutations. */
  drain(): Promise<void>;
}

export function graphqlOverWebSocket(server: Server, executor: Executor, log: Log, pingMs = PING_MS): Sockets {
  const sockets = new WebSocketServer({ noServer: true, path: '/graphql', maxPayload: LIMITS.bodyBytes });
  const unanswered = new WeakMap<WebSocket, Set<string>>();
  let draining = false;

  const dismissIfDone = (socket: WebSocket): void => {
    if (!draining || unanswered.get(socket)?.size) return;
    socket.close(RECONNECT, 'The server is restarting. Reconnect.');
    setTimeout(() => socket.terminate(), CLOSE_WAIT_MS).unref();
  };
  const run = (args: ExecutionArgs): ReturnType<Run> => (args.contextValue as Run)();

  useServer(
    {
      isProd: true,
      execute: run,
      subscribe: run,
      // Errors are returned, since one that is thrown here closes the whole socket.
      onSubscribe({ connectionParams, subscriptions, extra: { socket, request } }, id, params) {
        if (Object.keys(subscriptions).length > LIMITS.operationsPerSocket) {
          return [limitExceeded('operations on one socket', LIMITS.operationsPerSocket)];
        }
        const operation = prepare(params);
        if ('errors' in operation) return operation.errors;
        if (operation.definition.operation !== OperationTypeNode.SUBSCRIPTION) {
          unanswered.set(socket, (unanswered.get(socket) ?? new Set<string>()).add(id));
        }
        // The token is checked for each operation, so that revoking it or signing in takes effect on an open socket.
        const authorization = connectionParams?.authorization ?? connectionParams?.Authorization;
        const caller = { authorization, address: request.socket.remoteAddress ?? '', requestId: newRequestId() };
        const contextValue: Run = () => executor.run(operation, caller);
        return { schema, document: operation.document, operationName: operation.definition.name?.value, contextValue };
      },
      onComplete({ extra: { socket } }, id) {
        if (unanswered.get(socket)?.delete(id) && draining) setImmediate(dismissIfDone, socket);
      },
    },
    sockets,
    pingMs,
  );

  server.on('upgrade', (request, connection, head) => {
    sockets.handleUpgrade(request, connection, head, (socket) => {
      sockets.emit('connection', socket, request);
      // graphql-ws would print these as plain text. ws itself closes the socket, with the fitting code.
      socket.removeAllListeners('error').on('error', (err) => log.debug({ err }, 'a socket broke the protocol'));
    });
  });

  return {
    count: () => sockets.clients.size,
    drain() {
      draining = true;
      sockets.clients.forEach(dismissIfDone);
      return new Promise((resolve) => sockets.close(() => resolve()));
    },
  };
}
