import { Webhook } from 'standardwebhooks';
import { DAY_MS, HOUR_MS } from '../model/time.ts';
import type { Database } from '../platform/database.ts';
import type { DueWork } from '../platform/due-work.ts';
import { unseal } from '../platform/secrets.ts';

const TIMEOUT_MS = 15_000;
const LEASE_MS = TIMEOUT_MS + 5000;
const FIRST_RETRY_MS = 2000;
/** So that one stalled receiver leaves room for the others. */
const IN_FLIGHT_PER_ENDPOINT = 8;

interface Delivery {
  eventId: string;
  endpointId: string;
  body: string;
  queuedAt: Date;
  attempts: number;
  url: string;
  secret: string;
}

/** When to try again, or null after a day of trying. */
export function nextAttempt({ queuedAt, attempts }: Pick<Delivery, 'queuedAt' | 'attempts'>, now: number): Date | null {
  if (now - queuedAt.getTime() >= DAY_MS) return null;
  return new Date(now + Math.min(FIRST_RETRY_MS * 2 ** (attempts - 1), HOUR_MS));
}

async function send({ url, eventId, body }: Delivery, secret: string): Promise<string | null> {
  const now = new Date();
  try {
    const response = await fetch(url, {
      method: 'POST',
      body,
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_MS),
      headers: {
        'content-type': 'application/json',
        'webhook-id': eventId,
        'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
        'webhook-signature': new Webhook(secret).sign(eventId, now, body),
      },
    });
    await response.body?.cancel();
    return response.ok ? null : `HTTP ${response.status}`;
  } catch (error) {
    return String((error as Error).cause ?? error);
  }
}

export function deliverWebhooks(db: Database, secretKey: string | undefined): DueWork<Delivery> {
  return {
    name: 'webhooks',
    inFlightMax: 32,
    claim(limit, running) {
      const now = Date.now();
      const busy = running.map(({ endpointId }) => endpointId);
      return db.$queryRaw`
        WITH due AS (
          SELECT d."endpointId", d."eventId", e."url", e."secret" FROM "WebhookEndpoint" e, LATERAL (
            SELECT "endpointId", "eventId" FROM "WebhookDelivery"
            WHERE "endpointId" = e."id" AND "dueAt" <= ${new Date(now)} ORDER BY "dueAt"
            LIMIT greatest(0, ${IN_FLIGHT_PER_ENDPOINT}::int - cardinality(array_positions(${busy}::uuid[], e."id")))
            FOR UPDATE SKIP LOCKED) d
          LIMIT ${limit})
        UPDATE "WebhookDelivery" d SET "dueAt" = ${new Date(now + LEASE_MS)}, "attempts" = "attempts" + 1
        FROM due WHERE (d."endpointId", d."eventId") = (due."endpointId", due."eventId")
        RETURNING d."eventId", d."endpointId", d."body", d."queuedAt", d."attempts", due."url", due."secret"`;
    },
    async handle(delivery) {
      const { endpointId, eventId } = delivery;
      const lastError = await send(delivery, unseal(secretKey, endpointId, delivery.secret));
      const data = lastError ? { dueAt: nextAttempt(delivery, Date.now()) } : { dueAt: null, deliveredAt: new Date() };
      await db.webhookDelivery.updateMany({ where: { endpointId, eventId }, data: { ...data, lastError } });
    },
  };
}
