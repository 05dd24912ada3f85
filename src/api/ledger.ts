import { z } from 'zod';
import type { LedgerEntry } from '../generated/prisma/client.ts';
import { type AccountBalance, listEntries, trialBalance } from '../ledger/balances.ts';
import { POSTING_KINDS, type PostingKind } from '../ledger/posting.ts';
import { day, id, parseInput, rawText } from '../model/input.ts';
import type { Who } from '../model/store.ts';
import { access, builder, enumOf, given } from './builder.ts';
import { connectionOf, pageArgs } from './connection.ts';
import { WhoType } from './refs.ts';

const Kind = enumOf('PostingKind', POSTING_KINDS);

const BalanceType = builder.objectRef<AccountBalance>('AccountBalance').implement({
  description: "The sums of an account's debits and of its credits.",
  fields: (t) => ({
    account: t.exposeString('account'),
    debit: t.expose('debit', { type: 'Money' }),
    credit: t.expose('credit', { type: 'Money' }),
  }),
});

const EntryType = builder.objectRef<LedgerEntry>('LedgerEntry').implement({
  fields: (t) => ({
    id: t.exposeID('id'),
    postingId: t.exposeID('postingId', { description: 'The entries of one posting balance.' }),
    kind: t.field({ type: Kind, resolve: ({ kind }) => kind as PostingKind }),
    account: t.exposeString('account'),
    vatPercent: t.float({ nullable: true, resolve: ({ vatRate }) => vatRate && vatRate / 100 }),
    debit: t.field({ type: 'Money', resolve: ({ amount }) => Math.max(0, Number(amount)) }),
    credit: t.field({ type: 'Money', resolve: ({ amount }) => Math.max(0, -Number(amount)) }),
    orderId: t.exposeID('orderId', { nullable: true }),
    paymentId: t.exposeID('paymentId', { nullable: true }),
    memo: t.exposeString('memo', { nullable: true }),
    by: t.field({ type: WhoType, nullable: true, resolve: ({ by }) => by as Who | null }),
    day: t.exposeString('day'),
    at: t.expose('at', { type: 'DateTime' }),
  }),
});
const EntryConnection = connectionOf(EntryType);

const entryFilter = z.looseObject({
  orderId: id.optional(),
  paymentId: id.optional(),
  day: day.optional(),
  account: rawText(100).optional(),
});

builder.queryFields((t) => ({
  trialBalance: t.field({
    ...access('MANAGER'),
    type: [BalanceType],
    resolve: (_, __, { services, db, storeId }) => services.heavy(() => trialBalance(db, storeId)),
  }),
  ledgerEntries: t.field({
    ...access('MANAGER'),
    type: EntryConnection,
    description: 'Oldest first.',
    args: {
      orderId: t.arg.id(),
      paymentId: t.arg.id(),
      day: t.arg.string({ description: 'A business day, as 2027-01-31.' }),
      account: t.arg.string(),
      ...pageArgs,
    },
    resolve: (_, args, { db, storeId }) => listEntries(db, storeId, parseInput(entryFilter, given(args))),
  }),
}));
