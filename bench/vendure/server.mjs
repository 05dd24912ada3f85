// Vendure as it ships, with 200 tracked variants and a payment method that settles at once.
// SEED=1 creates the tables and the catalogue. LOCK_ORDER=1 adds the row lock without which it loses concurrent adds.
import { randomUUID } from 'node:crypto';
import * as vendure from '@vendure/core';

const { DATABASE_URL, PORT, SEED, LOCK_ORDER } = process.env;

class LockedOrder extends vendure.DefaultActiveOrderStrategy {
  async determineActiveOrder(context) {
    const orderId = context.session?.activeOrderId;
    const orders = this.connection.getRepository(context, vendure.Order);
    if (orderId) await orders.query('SELECT FROM "order" WHERE id = $1 FOR UPDATE', [orderId]);
    return super.determineActiveOrder(context);
  }
}

const counterSale = { arrangingPaymentRequiresCustomer: false, arrangingPaymentRequiresShipping: false };
const app = await vendure.bootstrap({
  apiOptions: { hostname: '127.0.0.1', port: Number(PORT) },
  authOptions: { tokenMethod: 'bearer', superadminCredentials: { identifier: 'admin', password: randomUUID() } },
  dbConnectionOptions: { type: 'postgres', url: DATABASE_URL, synchronize: Boolean(SEED), poolSize: 20 },
  logger: new vendure.DefaultLogger({ level: vendure.LogLevel.Error }),
  paymentOptions: { paymentMethodHandlers: [vendure.dummyPaymentHandler] },
  orderOptions: {
    process: [vendure.configureDefaultOrderProcess(counterSale)],
    orderItemsLimit: 1_000_000,
    orderLineItemsLimit: 1_000_000,
    ...(LOCK_ORDER && { activeOrderStrategy: new LockedOrder() }),
  },
});

if (SEED) {
  const handler = { code: vendure.dummyPaymentHandler.code, arguments: [{ name: 'automaticSettle', value: 'true' }] };
  await app.get(vendure.Populator).populateInitialData({
    defaultLanguage: 'en',
    defaultZone: 'Vietnam',
    countries: [{ code: 'VN', name: 'Vietnam', zone: 'Vietnam' }],
    taxRates: [{ name: 'VAT', percentage: 10 }],
    paymentMethods: [{ name: 'cash', handler }],
    shippingMethods: [],
    collections: [],
  });
  const admin = await app.get(vendure.RequestContextService).create({ apiType: 'admin' });
  for (let index = 0; index < 200; index++) {
    const named = () => ({
      translations: [{ languageCode: 'en', name: `Dish ${index}`, slug: `dish-${index}`, description: '' }],
    });
    const { id: productId } = await app.get(vendure.ProductService).create(admin, named());
    const variant = { productId, sku: `SKU${index}`, price: 300 + 5 * index, stockOnHand: 1e8, trackInventory: 'TRUE' };
    await app.get(vendure.ProductVariantService).create(admin, [{ ...variant, ...named() }]);
  }
}
console.log('ready');
