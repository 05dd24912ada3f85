import { Refusal } from '../model/refusal.ts';
import { DAY_MS, type Instant } from '../model/time.ts';
import type { Database } from '../platform/database.ts';
import type { DueWork } from '../platform/due-work.ts';
import { inserter, type Source } from '../platform/rows.ts';
import { digest } from '../platform/secrets.ts';
import type { Command } from './command.ts';
import type { Work } from './work.ts';

const KEPT_MS = 8 * DAY_MS;

interface UsedKey {
  storeId: string;
  id: string;
  hash: string;
  result: unknown;
  at: Instant;
}

/** A plain insert: where two transactions use one key at once, the second fails, runs again and sees the first. */
export const usedKeys: Source<UsedKey> = {
  select: 'SELECT to_json(r) FROM "IdempotencyKey" r WHERE r."storeId" = k."storeId" AND r."id" = k.id',
  textIds: true,
  writer: inserter('IdempotencyKey'),
};

/** Decides the command, unless its key shows that it has been done. */
export function decideOnce<Result>(command: Command<Result>, work: Work): { result: Result; replayed: boolean } {
  if (!command.input) return { result: command.decide(work), replayed: false };
  // The approval is who allowed the action, not part of it, and a PIN is too short to survive being hashed.
  const { idempotencyKey: id, approval: _, ...input } = command.input;
  const hash = digest(command.name + JSON.stringify(input));
  const used = work.get(usedKeys, id);
  if (used?.hash === hash) return { result: used.result as Result, replayed: true };
  if (used) {
    throw new Refusal(
      'IDEMPOTENCY_CONFLICT',
      'This idempotencyKey was already used for a different request.',
      'idempotencyKey này đã được dùng cho một yêu cầu khác.',
      { field: ['idempotencyKey'] },
    );
  }
  const result = command.decide(work);
  work.set(usedKeys, id, { storeId: work.store.id, id, hash, result, at: work.at });
  return { result, replayed: false };
}

export function forgetOldKeys(db: Database): DueWork<Date> {
  const batch = 5000;
  return {
    name: 'old idempotency keys',
    inFlightMax: 1,
    pollMs: 60_000,
    async claim() {
      const before = new Date(Date.now() - KEPT_MS);
      return (await db.idempotencyKey.findFirst({ where: { at: { lt: before } }, orderBy: { at: 'asc' } }))
        ? [before]
        : [];
    },
    handle: (before) => db.$executeRaw`DELETE FROM "IdempotencyKey" WHERE ctid = ANY (ARRAY(
      SELECT ctid FROM "IdempotencyKey" WHERE "at" < ${before} LIMIT ${batch} FOR UPDATE SKIP LOCKED))`,
  };
}
