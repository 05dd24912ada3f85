-- What schema.prisma cannot say. Code gives the helpful refusal; these catch the path that somebody forgot.

-- Orders are rewritten often while they are small: leave room on the page, and do not compress them each time.
ALTER TABLE "SaleOrder" SET (fillfactor = 70, toast_tuple_target = 8160);
-- A long order is compressed at every change, and lz4 is much the faster. Not every build of PostgreSQL has it.
DO $$ BEGIN
  ALTER TABLE "SaleOrder" ALTER "lines" SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN NULL;
END $$;
ALTER TABLE "Stock" SET (fillfactor = 50);

CREATE INDEX "SaleOrder_open" ON "SaleOrder" ("storeId", "id") WHERE "closedAt" IS NULL;
CREATE INDEX "SaleOrder_seated" ON "SaleOrder" USING gin ("tableIds") WITH (fastupdate = off)
  WHERE "closedAt" IS NULL AND "tableIds" <> '{}';
CREATE INDEX "SaleOrder_sent" ON "SaleOrder" ("storeId") WHERE "closedAt" IS NULL AND "ticketIds" <> '{}';
CREATE INDEX "SaleOrder_closed" ON "SaleOrder" ("storeId", "closedAt") WHERE "closedAt" IS NOT NULL;
CREATE INDEX "SaleOrder_hold_due" ON "SaleOrder" ("holdExpiresAt") WHERE "holdExpiresAt" IS NOT NULL;
CREATE INDEX "Payment_open" ON "Payment" ("storeId", "id") WHERE "settledAt" IS NULL;
CREATE INDEX "Payment_by_provider" ON "Payment" ("storeId", "method", "settledAt") WHERE "accountId" IS NOT NULL;
CREATE INDEX "Payment_lookup_due" ON "Payment" ("method", "lookupAt") WHERE "settledAt" IS NULL;
CREATE INDEX "Payment_deadline_due" ON "Payment" ("deadlineAt") WHERE "deadlineAt" IS NOT NULL;
CREATE INDEX "Refund_lookup_due" ON "Refund" ("method", "lookupAt") WHERE "settledAt" IS NULL;
CREATE INDEX "Refund_deadline_due" ON "Refund" ("deadlineAt") WHERE "deadlineAt" IS NOT NULL;
CREATE INDEX "Discrepancy_open" ON "Discrepancy" ("storeId", "id") WHERE "resolvedAt" IS NULL;
CREATE INDEX "Discrepancy_stray" ON "Discrepancy" ("storeId", upper("method" || '/' || "txnRef"))
  WHERE "kind" = 'UNKNOWN_REFERENCE';
CREATE INDEX "LedgerEntry_by_shift" ON "LedgerEntry" ("shiftId") WHERE "shiftId" IS NOT NULL;
CREATE INDEX "WebhookDelivery_due" ON "WebhookDelivery" ("endpointId", "dueAt") WHERE "dueAt" IS NOT NULL;
CREATE INDEX "Device_revoked" ON "Device" ("revokedAt") WHERE "revokedAt" IS NOT NULL;
CREATE UNIQUE INDEX "Shift_one_open" ON "Shift" ("storeId") WHERE "closedAt" IS NULL;
CREATE UNIQUE INDEX "DiningTable_name" ON "DiningTable" ("storeId", coalesce("area", ''), "name") WHERE NOT "archived";

ALTER TABLE "Stock" ADD CONSTRAINT "Stock_never_oversold" CHECK ("available" >= 0 AND "held" >= 0);

ALTER TABLE "SaleOrder"
  ADD CONSTRAINT "SaleOrder_amounts" CHECK ("total" >= 0 AND "writtenOff" BETWEEN 0 AND "total"),
  ADD CONSTRAINT "SaleOrder_closed" CHECK (("status" IN ('DRAFT', 'PROCESSING')) = ("closedAt" IS NULL)),
  ADD CONSTRAINT "SaleOrder_hold" CHECK (CASE "status"
    WHEN 'PROCESSING' THEN coalesce("holdStatus" IN ('HELD', 'PAYING'), false)
    WHEN 'COMPLETED' THEN coalesce("holdStatus" = 'SOLD', false)
    ELSE coalesce("holdStatus" = 'RELEASED', true) END),
  ADD CONSTRAINT "SaleOrder_only_held_expires"
    CHECK (coalesce("holdStatus" = 'HELD', false) = ("holdExpiresAt" IS NOT NULL)),
  ADD CONSTRAINT "SaleOrder_lines"
    CHECK (NOT "lines" @? '$[*] ? (@.quantity <= 0 || @.refunded > @.quantity || @.sent > @.quantity)');

ALTER TABLE "Payment"
  ADD CONSTRAINT "Payment_amounts" CHECK (
    "amount" > 0 AND "applied" BETWEEN 0 AND "amount" AND "cleared" >= 0 AND "applied" + "cleared" <= "received"),
  ADD CONSTRAINT "Payment_doubts" CHECK (
    "vouched" BETWEEN 0 AND "received" AND "missing" <= "received" AND "lost" BETWEEN 0 AND "missing"),
  ADD CONSTRAINT "Payment_paid_in_full" CHECK (CASE "status" WHEN 'PAID' THEN "received" >= "amount" ELSE "applied" = 0 END),
  ADD CONSTRAINT "Payment_settled" CHECK (("status" IN ('PENDING', 'UNKNOWN')) = ("settledAt" IS NULL));

ALTER TABLE "Refund"
  ADD CONSTRAINT "Refund_amount" CHECK ("amount" > 0),
  ADD CONSTRAINT "Refund_settled" CHECK (("status" IN ('PENDING', 'UNKNOWN')) = ("settledAt" IS NULL));

CREATE FUNCTION chot_refuse() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION '%', TG_ARGV[0] USING ERRCODE = 'check_violation';
END $$;

CREATE TRIGGER one_way BEFORE UPDATE ON "SaleOrder" FOR EACH ROW
  WHEN (OLD."closedAt" IS NOT NULL AND (NEW."status" <> OLD."status" OR NEW."total" <> OLD."total"))
  EXECUTE FUNCTION chot_refuse('a closed order keeps its status and total');

CREATE TRIGGER one_way BEFORE UPDATE ON "Payment" FOR EACH ROW
  WHEN (NEW."amount" <> OLD."amount" OR NEW."received" < OLD."received" OR NEW."txnRef" <> OLD."txnRef"
    OR (NEW."status" <> OLD."status" AND (OLD."settledAt" IS NOT NULL OR NEW."status" = 'PENDING')))
  EXECUTE FUNCTION chot_refuse('a payment moves one way');

CREATE TRIGGER one_way BEFORE UPDATE ON "Refund" FOR EACH ROW
  WHEN (NEW."amount" <> OLD."amount"
    OR (NEW."status" <> OLD."status" AND (OLD."settledAt" IS NOT NULL OR NEW."status" = 'PENDING')))
  EXECUTE FUNCTION chot_refuse('a refund moves one way');

CREATE TRIGGER kept BEFORE DELETE OR TRUNCATE ON "Payment"
  EXECUTE FUNCTION chot_refuse('payments are never deleted');
CREATE TRIGGER kept BEFORE DELETE OR TRUNCATE ON "Refund"
  EXECUTE FUNCTION chot_refuse('refunds are never deleted');
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "LedgerEntry"
  EXECUTE FUNCTION chot_refuse('the ledger is append only');

-- Each statement must balance every posting that it touches, so every posting is balanced at all times.
CREATE FUNCTION chot_check_postings() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF EXISTS (SELECT FROM added GROUP BY "storeId", "postingId" HAVING sum("amount") <> 0) THEN
    RAISE EXCEPTION 'a posting must balance' USING ERRCODE = 'check_violation';
  END IF;
  RETURN NULL;
END $$;

CREATE TRIGGER balanced AFTER INSERT ON "LedgerEntry" REFERENCING NEW TABLE AS added
  FOR EACH STATEMENT EXECUTE FUNCTION chot_check_postings();
