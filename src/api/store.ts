import { storeSettingsInput, updateStore } from '../access/stores.ts';
import type { Store } from '../model/store.ts';
import { businessDay } from '../model/time.ts';
import { COUNTER_METHODS } from '../payments/open.ts';
import { mutation, payloadType } from './mutation.ts';
import { PaymentMethod } from './payments.ts';
import { StoreType } from './refs.ts';

StoreType.implement({
  fields: (t) => ({
    id: t.exposeID('id'),
    name: t.exposeString('name'),
    timeZone: t.exposeString('timeZone'),
    sandbox: t.exposeBoolean('sandbox', { description: 'A sandbox store never reaches a production host.' }),
    dayCutoffHour: t.exposeInt('dayCutoffHour'),
    today: t.string({
      description: 'The business day now, as 2027-01-31.',
      resolve: (store) => businessDay(Date.now(), store),
    }),
    defaultVatPercent: t.float({ resolve: (store) => store.defaultVatRate / 100 }),
    pricesIncludeVat: t.exposeBoolean('pricesIncludeVat'),
    serviceChargePercent: t.float({ resolve: (store) => store.serviceRate / 100 }),
    cashRounding: t.exposeInt('cashRounding', {
      description: 'The step that cash is rounded to, half up; 0 for none.',
    }),
    discountApprovalPercent: t.float({ resolve: (store) => store.discountApprovalRate / 100 }),
    tenders: t.exposeStringList('tenders'),
    address: t.exposeString('address', { nullable: true }),
    phone: t.exposeString('phone', { nullable: true }),
    taxCode: t.exposeString('taxCode', { nullable: true }),
    receiptFooter: t.exposeString('receiptFooter', { nullable: true }),
    hasStaff: t.exposeBoolean('hasStaff', {
      description: 'If so, cashier and waiter devices need someone signed in to change anything.',
    }),
    paymentMethods: t.field({
      type: [PaymentMethod],
      resolve: async ({ id }, _, { app }) => [
        ...COUNTER_METHODS,
        ...(await app.accounts.inUse(id)).map(({ method }) => method),
      ],
    }),
    oneTouchMethods: t.field({
      type: [PaymentMethod],
      description: 'Those that take a `paymentCode`.',
      resolve: async ({ id }, _, { app }) =>
        (await app.accounts.inUse(id))
          .filter((account) => account.publicKey && account.provider.oneTouch)
          .map(({ method }) => method),
    }),
    simulated: t.boolean({
      description: 'Whether a simulator stands in for a provider.',
      resolve: async ({ id }, _, { app }) => (await app.accounts.inUse(id)).some(({ baseUrl }) => baseUrl),
    }),
  }),
});

mutation('updateStore', {
  description: "Changes the store's settings.",
  role: 'MANAGER',
  input: storeSettingsInput,
  payload: payloadType<{ store: Store }>('StorePayload', (t) => ({
    store: t.field({ type: StoreType, resolve: ({ store }, _, { session }) => store ?? session.store }),
  })),
  async run({ app, db, storeId }, input) {
    await updateStore(db, app.bus, storeId, input);
    return { store: (await app.sessions.system(storeId)).store };
  },
});
