import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { collectDefaultMetrics } from 'prom-client';
import type { Services } from '../api/context.ts';
import type { Metrics } from '../platform/metrics.ts';
import type { Sockets } from './websocket.ts';

/** On a port of its own, so that publishing the API never publishes these. */
export async function serveMetrics(
  metrics: Metrics,
  { app, feeds }: Services,
  sockets: Sockets,
  port: number,
): Promise<Server> {
  const { db } = app;
  const { registry } = metrics;
  const open = { where: { settledAt: null } };
  collectDefaultMetrics({ register: registry });
  metrics.gauge('chot_sockets', 'Open WebSockets', sockets.count);
  metrics.gauge('chot_subscribers', 'Live subscriptions', () =>
    Object.values(feeds).reduce((all, feed) => all + feed.subscribers, 0),
  );
  metrics.gauge('chot_open_payments', 'Payments that are PENDING or UNKNOWN', () => db.payment.count(open));
  metrics.gauge('chot_open_refunds', 'Refunds that are PENDING or UNKNOWN', () => db.refund.count(open));
  metrics.gauge('chot_oldest_open_payment_seconds', 'Age of the oldest open payment', async () => {
    const { createdAt } = (await db.payment.aggregate({ ...open, _min: { createdAt: true } }))._min;
    return createdAt ? (Date.now() - createdAt.getTime()) / 1000 : 0;
  });
  metrics.gauge('chot_open_discrepancies', 'Discrepancies that nobody has resolved', () =>
    db.discrepancy.count({ where: { resolvedAt: null } }),
  );
  metrics.gauge('chot_waiting_webhooks', 'Webhooks not yet delivered', () =>
    db.webhookDelivery.count({ where: { dueAt: { not: null } } }),
  );

  const server = createServer(async (_, res) => {
    res.setHeader('content-type', registry.contentType).end(await registry.metrics());
  });
  await once(server.listen(port, app.settings.metricsHost), 'listening');
  return server;
}
