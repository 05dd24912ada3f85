import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import { newId } from '../model/id.ts';
import { parseInput, saying } from '../model/input.ts';
import type { Database } from '../platform/database.ts';
import { seal } from '../platform/secrets.ts';

const endpointInput = z.object({
  url: z
    .url({ protocol: /^https?$/, abort: true })
    .refine(
      (url) => !new URL(url).username && !new URL(url).password,
      saying('must not hold a user or password.', 'không được chứa mật khẩu.'),
    ),
});

export async function addEndpoint(
  db: Database,
  secretKey: string | undefined,
  storeId: string,
  address: string,
): Promise<{ endpointId: string; secret: string }> {
  const { url } = parseInput(endpointInput, { url: address });
  const id = newId();
  const secret = `whsec_${randomBytes(32).toString('base64')}`;
  await db.webhookEndpoint.create({ data: { id, storeId, url, secret: seal(secretKey, id, secret) } });
  return { endpointId: id, secret };
}

export interface EndpointSummary {
  endpointId: string;
  url: string;
  delivered: number;
  waiting: number;
  givenUp: number;
  lastError: string | null;
}

export function listEndpoints(db: Database, storeId: string): Promise<EndpointSummary[]> {
  return db.$queryRaw`
    SELECT e."id" AS "endpointId", e."url", count(d."deliveredAt")::int AS delivered, count(d."dueAt")::int AS waiting,
      count(d."eventId") FILTER (WHERE d."dueAt" IS NULL AND d."deliveredAt" IS NULL)::int AS "givenUp",
      (array_agg(d."lastError" ORDER BY d."eventId" DESC) FILTER (WHERE d."lastError" IS NOT NULL))[1] AS "lastError"
    FROM "WebhookEndpoint" e LEFT JOIN "WebhookDelivery" d ON d."endpointId" = e."id"
    WHERE e."storeId" = ${storeId}::uuid GROUP BY e."id" ORDER BY e."id"`;
}

/** Queues one event, or every event since a time, or else all that were never delivered. Each keeps its id. */
export async function replay(
  db: Database,
  endpointId: string,
  which: { eventId?: string; since?: Date },
): Promise<number> {
  const { eventId, since } = which;
  const now = new Date();
  const where = eventId ? { eventId } : since ? { createdAt: { gte: since } } : { deliveredAt: null };
  const { count } = await db.webhookDelivery.updateMany({
    where: { endpointId, ...where },
    data: { dueAt: now, queuedAt: now, attempts: 0, deliveredAt: null },
  });
  return count;
}
