import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Services } from '../api/context.ts';
import { clock } from '../payments/clock.ts';
import { lookUps } from '../payments/look-up.ts';
import { type DueWork, startDueWork } from '../platform/due-work.ts';
import { localUrl, SetupError } from '../platform/settings.ts';
import { deliverWebhooks } from '../webhooks/deliver.ts';
import { forgetOldKeys } from '../write/idempotency.ts';
import { Executor } from './executor.ts';
import { serveMetrics } from './gauges.ts';
import type { OpenApp } from './open-app.ts';
import { routes } from './routes.ts';
import { graphqlOverWebSocket } from './websocket.ts';

export interface Running {
  url: string;
  metricsUrl: string | undefined;
  services: Services;
  /** Finishes requests and charges in flight, and tells clients to reconnect. The app stays open. */
  stop(): Promise<void>;
}

/** Longer than the idle time of the usual proxies, so that it is never we who close a connection about to be used. */
const KEEP_ALIVE_MS = 75_000;
const LAST_BYTES_MS = 2000;

function urlOf(server: Server, host: string): string {
  return localUrl(host, (server.address() as AddressInfo).port);
}

export async function serve({ app, metrics, directUrl, connect }: OpenApp, pingMs?: number): Promise<Running> {
  const { settings, log, db } = app;
  await Promise.all([app.accounts.checkKey(), app.bus.listen(directUrl)]);
  const services = new Services(app, connect('api').db);
  const executor = new Executor(services);
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS, requestTimeout: 120_000 }, routes(services, executor));
  const sockets = graphqlOverWebSocket(server, executor, log, pingMs);

  await once(server.listen({ port: settings.port, host: settings.host, backlog: 4096 }), 'listening').catch(
    (error: Error) => {
      throw new SetupError(`Cannot listen: ${error.message}. Set HOST or PORT.`);
    },
  );
  // PORT=0 asks for any port, and IPN addresses need the real one.
  settings.port = (server.address() as AddressInfo).port;
  const gauges =
    settings.metricsPort === undefined
      ? undefined
      : await serveMetrics(metrics, services, sockets, settings.metricsPort);

  const work: DueWork[] = [clock(app), ...lookUps(app), deliverWebhooks(db, settings.secretKey), forgetOldKeys(db)];
  const workers = work.map((due) => startDueWork(due, log));

  return {
    url: urlOf(server, settings.host),
    metricsUrl: gauges && urlOf(gauges, settings.metricsHost),
    services,
    async stop() {
      const closed = once(server.close(), 'close');
      server.on('request', (_, res) => res.headersSent || res.setHeader('connection', 'close'));
      await Promise.all([executor.drain(), sockets.drain(), ...workers.map((stop) => stop())]);
      const closingIdle = setInterval(() => server.closeIdleConnections(), 20);
      const givingUp = setTimeout(() => server.closeAllConnections(), LAST_BYTES_MS);
      await closed;
      clearInterval(closingIdle);
      clearTimeout(givingUp);
      gauges?.close().closeAllConnections();
    },
  };
}
