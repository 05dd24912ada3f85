CREATE TYPE "Role" AS ENUM ('MANAGER', 'CASHIER', 'WAITER', 'KITCHEN', 'DISPLAY');
CREATE TYPE "OrderStatus" AS ENUM ('DRAFT', 'PROCESSING', 'COMPLETED', 'CANCELLED', 'MERGED');
CREATE TYPE "HoldStatus" AS ENUM ('HELD', 'PAYING', 'SOLD', 'RELEASED');
CREATE TYPE "PaymentStatus" AS ENUM ('PENDING', 'UNKNOWN', 'PAID', 'FAILED');
CREATE TYPE "RefundStatus" AS ENUM ('PENDING', 'UNKNOWN', 'REFUNDED', 'FAILED');

CREATE TABLE "Store" (
  "id" uuid NOT NULL,
  "name" text NOT NULL,
  "sandbox" boolean NOT NULL,
  "timeZone" text NOT NULL DEFAULT 'Asia/Ho_Chi_Minh',
  "dayCutoffHour" integer NOT NULL DEFAULT 4,
  "defaultVatRate" integer NOT NULL DEFAULT 0,
  "pricesIncludeVat" boolean NOT NULL DEFAULT true,
  "serviceRate" integer NOT NULL DEFAULT 0,
  "cashRounding" integer NOT NULL DEFAULT 0,
  "discountApprovalRate" integer NOT NULL DEFAULT 1000,
  "tenders" text[] NOT NULL DEFAULT ARRAY['Thẻ', 'Chuyển khoản', 'Voucher'],
  "address" text,
  "phone" text,
  "taxCode" text,
  "receiptFooter" text,
  "menuVersion" integer NOT NULL DEFAULT 0,
  "createdAt" timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  PRIMARY KEY ("id")
);

CREATE TABLE "Device" (
  "id" uuid NOT NULL,
  "storeId" uuid NOT NULL,
  "name" text NOT NULL,
  "role" "Role" NOT NULL,
  "tokenHash" text NOT NULL,
  "staffId" uuid,
  "createdAt" timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  "revokedAt" timestamptz(3),
  PRIMARY KEY ("id")
);
CREATE UNIQUE INDEX "Device_tokenHash_key" ON "Device" ("tokenHash");
CREATE INDEX "Device_storeId_idx" ON "Device" ("storeId");

CREATE TABLE "PairingCode" (
  "codeHash" text NOT NULL,
  "storeId" uuid NOT NULL,
  "name" text NOT NULL,
  "role" "Role" NOT NULL,
  "expiresAt" timestamptz(3) NOT NULL,
  PRIMARY KEY ("codeHash")
);

CREATE TABLE "Staff" (
  "id" uuid NOT NULL,
  "storeId" uuid NOT NULL,
  "name" text NOT NULL,
  "role" "Role" NOT NULL,
  "pinHash" text NOT NULL,
  "active" boolean NOT NULL DEFAULT true,
  "wrongTries" integer NOT NULL DEFAULT 0,
  "lastTryAt" timestamptz(3),
  PRIMARY KEY ("id")
);
CREATE INDEX "Staff_storeId_idx" ON "Staff" ("storeId");

CREATE TABLE "DiningTable" (
  "id" uuid NOT NULL,
  "storeId" uuid NOT NULL,
  "name" text NOT NULL,
  "area" text,
  "position" integer NOT NULL DEFAULT 0,
  "archived" boolean NOT NULL DEFAULT false,
  PRIMARY KEY ("id")
);
CREATE INDEX "DiningTable_storeId_idx" ON "DiningTable" ("storeId");

CREATE TABLE "Category" (
  "id" uuid NOT NULL,
  "storeId" uuid NOT NULL,
  "name" text NOT NULL,
  "position" integer NOT NULL DEFAULT 0,
  PRIMARY KEY ("id")
);
CREATE UNIQUE INDEX "Category_storeId_name_key" ON "Category" ("storeId", "name");

CREATE TABLE "ModifierGroup" (
  "id" uuid NOT NULL,
  "storeId" uuid NOT NULL,
  "name" text NOT NULL,
  "min" integer NOT NULL,
  "max" integer NOT NULL,
  "options" jsonb NOT NULL,
  PRIMARY KEY ("id")
);
CREATE UNIQUE INDEX "ModifierGroup_storeId_name_key" ON "ModifierGroup" ("storeId", "name");

CREATE TABLE "Product" (
  "id" uuid NOT NULL,
  "storeId" uuid NOT NULL,
  "sku" text NOT NULL,
  "name" text NOT NULL,
  "searchText" text COLLATE "C" NOT NULL,
  "price" bigint NOT NULL,
  "vatRate" integer NOT NULL,
  "soldByWeight" boolean NOT NULL,
  "categoryId" uuid,
  "station" text,
  "soldOut" boolean NOT NULL,
  "archived" boolean NOT NULL,
  "modifierGroupIds" uuid[] NOT NULL,
  "components" jsonb NOT NULL,
  "menuVersion" integer NOT NULL,
  PRIMARY KEY ("id")
);
CREATE UNIQUE INDEX "Product_storeId_sku_key" ON "Product" ("storeId", "sku");
CREATE INDEX "Product_storeId_searchText_id_idx" ON "Product" ("storeId", "searchText", "id");

CREATE TABLE "Stock" (
  "id" uuid NOT NULL,
  "storeId" uuid NOT NULL,
  "tracked" boolean NOT NULL,
  "available" bigint NOT NULL DEFAULT 0,
  "held" bigint NOT NULL DEFAULT 0,
  PRIMARY KEY ("id")
);

CREATE TABLE "StockMovement" (
  "id" uuid NOT NULL,
  "storeId" uuid NOT NULL,
  "productId" uuid NOT NULL,
  "kind" text NOT NULL,
  "available" bigint NOT NULL,
  "held" bigint NOT NULL,
  "orderId" uuid,
  "reason" text,
  "by" jsonb,
  "at" timestamptz(3) NOT NULL,
  PRIMARY KEY ("id")
);
CREATE INDEX "StockMovement_productId_id_idx" ON "StockMovement" ("productId", "id");

CREATE TABLE "OrderCounter" (
  "id" uuid NOT NULL,
  "storeId" uuid NOT NULL,
  "day" text COLLATE "C" NOT NULL,
  "last" integer NOT NULL,
  PRIMARY KEY ("id")
);

CREATE TABLE "SaleOrder" (
  "id" uuid NOT NULL,
  "storeId" uuid NOT NULL,
  "number" integer NOT NULL,
  "version" integer NOT NULL,
  "status" "OrderStatus" NOT NULL,
  "tableIds" uuid[] NOT NULL,
  "note" text,
  "buyer" jsonb,
  "discount" jsonb,
  "pricesIncludeVat" boolean NOT NULL,
  "serviceRate" integer NOT NULL,
  "lines" jsonb NOT NULL,
  "subtotal" bigint NOT NULL,
  "orderDiscount" bigint NOT NULL,
  "discountTotal" bigint NOT NULL,
  "serviceCharge" bigint NOT NULL,
  "vat" jsonb NOT NULL,
  "total" bigint NOT NULL,
  "writtenOff" bigint NOT NULL,
  "holdStatus" "HoldStatus",
  "holdExpiresAt" timestamptz(3),
  "holdLapsed" boolean NOT NULL,
  "heldStock" jsonb NOT NULL,
  "kitchenNotices" jsonb NOT NULL,
  "ticketIds" uuid[] NOT NULL,
  "mergedIntoId" uuid,
  "createdAt" timestamptz(3) NOT NULL,
  "openedDay" text NOT NULL,
  "closedAt" timestamptz(3),
  "closedDay" text COLLATE "C",
  PRIMARY KEY ("id")
);
CREATE INDEX "SaleOrder_storeId_id_idx" ON "SaleOrder" ("storeId", "id");

CREATE TABLE "OrderEvent" (
  "orderId" uuid NOT NULL,
  "version" integer NOT NULL,
  "storeId" uuid NOT NULL,
  "action" text NOT NULL,
  "detail" jsonb,
  "by" jsonb,
  "at" timestamptz(3) NOT NULL,
  PRIMARY KEY ("orderId", "version")
);

CREATE TABLE "IdempotencyKey" (
  "storeId" uuid NOT NULL,
  "id" text COLLATE "C" NOT NULL,
  "hash" text NOT NULL,
  "result" jsonb,
  "at" timestamptz(3) NOT NULL,
  PRIMARY KEY ("storeId", "id")
);
CREATE INDEX "IdempotencyKey_at_idx" ON "IdempotencyKey" ("at");

CREATE TABLE "ProviderAccount" (
  "id" uuid NOT NULL,
  "storeId" uuid NOT NULL,
  "method" text NOT NULL,
  "merchantId" text NOT NULL,
  "credentials" text NOT NULL,
  "publicKey" text,
  "baseUrl" text,
  "feeRate" integer NOT NULL,
  "feeFixed" integer NOT NULL,
  "lookupGapSeconds" double precision NOT NULL,
  "createdAt" timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  "retiredAt" timestamptz(3),
  PRIMARY KEY ("id")
);
CREATE INDEX "ProviderAccount_storeId_idx" ON "ProviderAccount" ("storeId");

CREATE TABLE "Payment" (
  "id" uuid NOT NULL,
  "storeId" uuid NOT NULL,
  "orderId" uuid NOT NULL,
  "version" integer NOT NULL,
  "method" text NOT NULL,
  "status" "PaymentStatus" NOT NULL,
  "amount" bigint NOT NULL,
  "txnRef" text NOT NULL,
  "accountId" uuid,
  "oneTouch" boolean NOT NULL,
  "tender" text,
  "reference" text,
  "tendered" bigint,
  "rounding" integer NOT NULL,
  "payUrl" text,
  "qr" text,
  "linkId" text,
  "transactionId" text,
  "transfers" jsonb NOT NULL,
  "received" bigint NOT NULL,
  "applied" bigint NOT NULL,
  "cleared" bigint NOT NULL,
  "vouched" bigint NOT NULL,
  "missing" bigint NOT NULL,
  "lost" bigint NOT NULL,
  "feeRate" integer NOT NULL,
  "feeFixed" integer NOT NULL,
  "fee" bigint NOT NULL,
  "replaced" boolean NOT NULL,
  "debitReported" boolean NOT NULL,
  "createdAt" timestamptz(3) NOT NULL,
  "sendBy" timestamptz(3),
  "answerBy" timestamptz(3),
  "expiresAt" timestamptz(3),
  "deadlineAt" timestamptz(3),
  "settledAt" timestamptz(3),
  "lookupAt" timestamptz(3),
  "lookups" integer,
  "lookedUpAt" timestamptz(3),
  "lastCode" text,
  PRIMARY KEY ("id")
);
CREATE UNIQUE INDEX "Payment_storeId_txnRef_key" ON "Payment" ("storeId", "txnRef");
CREATE INDEX "Payment_orderId_idx" ON "Payment" ("orderId");

CREATE TABLE "Refund" (
  "id" uuid NOT NULL,
  "storeId" uuid NOT NULL,
  "orderId" uuid NOT NULL,
  "paymentId" uuid NOT NULL,
  "version" integer NOT NULL,
  "method" text NOT NULL,
  "status" "RefundStatus" NOT NULL,
  "amount" bigint NOT NULL,
  "rounding" integer NOT NULL,
  "refundRef" text,
  "reason" text NOT NULL,
  "createdAt" timestamptz(3) NOT NULL,
  "sendBy" timestamptz(3),
  "answerBy" timestamptz(3),
  "deadlineAt" timestamptz(3),
  "settledAt" timestamptz(3),
  "lookupAt" timestamptz(3),
  "lookups" integer,
  "lookedUpAt" timestamptz(3),
  "lastCode" text,
  PRIMARY KEY ("id")
);
CREATE INDEX "Refund_paymentId_idx" ON "Refund" ("paymentId");

CREATE TABLE "Discrepancy" (
  "id" uuid NOT NULL,
  "storeId" uuid NOT NULL,
  "key" text NOT NULL,
  "kind" text NOT NULL,
  "orderId" uuid,
  "paymentId" uuid,
  "method" text NOT NULL,
  "txnRef" text NOT NULL,
  "amount" bigint NOT NULL,
  "evidence" jsonb NOT NULL,
  "createdAt" timestamptz(3) NOT NULL,
  "resolvedAt" timestamptz(3),
  "resolution" text,
  "reason" text,
  "resolvedBy" jsonb,
  PRIMARY KEY ("id")
);
CREATE UNIQUE INDEX "Discrepancy_key_storeId_key" ON "Discrepancy" ("key", "storeId");
CREATE INDEX "Discrepancy_storeId_id_idx" ON "Discrepancy" ("storeId", "id");
CREATE INDEX "Discrepancy_paymentId_idx" ON "Discrepancy" ("paymentId");

CREATE TABLE "Ipn" (
  "id" uuid NOT NULL,
  "storeId" uuid NOT NULL,
  "accountId" uuid NOT NULL,
  "txnRef" text NOT NULL,
  "query" text NOT NULL,
  "body" text NOT NULL,
  "at" timestamptz(3) NOT NULL,
  PRIMARY KEY ("id")
);
CREATE INDEX "Ipn_storeId_txnRef_idx" ON "Ipn" ("storeId", "txnRef");

CREATE TABLE "LedgerEntry" (
  "id" uuid NOT NULL,
  "storeId" uuid NOT NULL,
  "postingId" uuid NOT NULL,
  "kind" text NOT NULL,
  "account" text NOT NULL,
  "vatRate" integer,
  "amount" bigint NOT NULL,
  "orderId" uuid,
  "paymentId" uuid,
  "shiftId" uuid,
  "memo" text,
  "by" jsonb,
  "day" text COLLATE "C" NOT NULL,
  "at" timestamptz(3) NOT NULL,
  PRIMARY KEY ("id")
);
CREATE INDEX "LedgerEntry_storeId_day_id_idx" ON "LedgerEntry" ("storeId", "day", "id");
CREATE INDEX "LedgerEntry_orderId_idx" ON "LedgerEntry" ("orderId");

CREATE TABLE "Shift" (
  "id" uuid NOT NULL,
  "storeId" uuid NOT NULL,
  "openingFloat" bigint NOT NULL,
  "openedAt" timestamptz(3) NOT NULL,
  "openedBy" jsonb,
  "closedAt" timestamptz(3),
  "closedBy" jsonb,
  "expected" bigint,
  "counted" bigint,
  "note" text,
  PRIMARY KEY ("id")
);
CREATE INDEX "Shift_storeId_id_idx" ON "Shift" ("storeId", "id");

CREATE TABLE "Ticket" (
  "id" uuid NOT NULL,
  "storeId" uuid NOT NULL,
  "version" integer NOT NULL,
  "orderId" uuid NOT NULL,
  "orderNumber" integer NOT NULL,
  "tableIds" uuid[] NOT NULL,
  "note" text,
  "station" text,
  "items" jsonb NOT NULL,
  "createdAt" timestamptz(3) NOT NULL,
  "readyAt" timestamptz(3),
  PRIMARY KEY ("id")
);
CREATE INDEX "Ticket_storeId_readyAt_idx" ON "Ticket" ("storeId", "readyAt");

CREATE TABLE "WebhookEndpoint" (
  "id" uuid NOT NULL,
  "storeId" uuid NOT NULL,
  "url" text NOT NULL,
  "secret" text NOT NULL,
  "createdAt" timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  PRIMARY KEY ("id")
);
CREATE INDEX "WebhookEndpoint_storeId_idx" ON "WebhookEndpoint" ("storeId");

CREATE TABLE "WebhookDelivery" (
  "eventId" uuid NOT NULL,
  "endpointId" uuid NOT NULL,
  "storeId" uuid NOT NULL,
  "type" text NOT NULL,
  "body" text NOT NULL,
  "createdAt" timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  "queuedAt" timestamptz(3) NOT NULL,
  "dueAt" timestamptz(3),
  "attempts" integer NOT NULL DEFAULT 0,
  "deliveredAt" timestamptz(3),
  "lastError" text,
  PRIMARY KEY ("endpointId", "eventId")
);

ALTER TABLE "Device" ADD CONSTRAINT "Device_storeId_fkey" FOREIGN KEY ("storeId") REFERENCES "Store" ("id")
  ON DELETE RESTRICT ON UPDATE CASCADE;
ALTER TABLE "Device" ADD CONSTRAINT "Device_staffId_fkey" FOREIGN KEY ("staffId") REFERENCES "Staff" ("id")
  ON DELETE SET NULL ON UPDATE CASCADE;
ALTER TABLE "Staff" ADD CONSTRAINT "Staff_storeId_fkey" FOREIGN KEY ("storeId") REFERENCES "Store" ("id")
  ON DELETE RESTRICT ON UPDATE CASCADE;
ALTER TABLE "Product" ADD CONSTRAINT "Product_categoryId_fkey" FOREIGN KEY ("categoryId") REFERENCES "Category" ("id")
  ON DELETE SET NULL ON UPDATE CASCADE;
ALTER TABLE "Stock" ADD CONSTRAINT "Stock_id_fkey" FOREIGN KEY ("id") REFERENCES "Product" ("id")
  ON DELETE RESTRICT ON UPDATE CASCADE;
ALTER TABLE "Payment" ADD CONSTRAINT "Payment_orderId_fkey" FOREIGN KEY ("orderId") REFERENCES "SaleOrder" ("id")
  ON DELETE RESTRICT ON UPDATE CASCADE;
ALTER TABLE "Refund" ADD CONSTRAINT "Refund_paymentId_fkey" FOREIGN KEY ("paymentId") REFERENCES "Payment" ("id")
  ON DELETE RESTRICT ON UPDATE CASCADE;
ALTER TABLE "WebhookDelivery" ADD CONSTRAINT "WebhookDelivery_endpointId_fkey" FOREIGN KEY ("endpointId") REFERENCES "WebhookEndpoint" ("id")
  ON DELETE CASCADE ON UPDATE CASCADE;
