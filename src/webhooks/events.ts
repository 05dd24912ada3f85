import { newId } from '../model/id.ts';
import type { Instant } from '../model/time.ts';
import type { Scope, Writer } from '../platform/rows.ts';

type EventType =
  | 'order.completed'
  | 'order.updated'
  | 'order.returned'
  | 'refund.completed'
  | 'refund.failed'
  | 'discrepancy.opened'
  | 'discrepancy.resolved';

export interface WebhookEvent {
  id: string;
  storeId: string;
  type: EventType;
  body: string;
  at: Instant;
}

/** One delivery per endpoint, in the transaction that made the event true. A store without endpoints stores nothing. */
const webhookEvents: Writer<WebhookEvent> = {
  sql: (rows) => `
    INSERT INTO "WebhookDelivery" ("eventId", "endpointId", "storeId", "type", "body", "queuedAt", "dueAt")
    SELECT e."id", endpoint."id", e."storeId", e."type", e."body", e."at", e."at"
    FROM jsonb_to_recordset(${rows}) AS e("id" uuid, "storeId" uuid, "type" text, "body" text, "at" timestamptz),
      LATERAL (SELECT "id" FROM "WebhookEndpoint" WHERE "storeId" = e."storeId" FOR KEY SHARE) endpoint`,
};

export function emit(scope: Scope, type: EventType, data: object): void {
  const storeId = scope.store.id;
  const body = JSON.stringify({ type, timestamp: scope.at, data: { storeId, businessDay: scope.day, ...data } });
  scope.add(webhookEvents, { id: newId(), storeId, type, body, at: scope.at });
}
