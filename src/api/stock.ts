import type { Product } from '../catalog/product.ts';
import { MOVEMENT_KINDS, type MovementKind } from '../catalog/stock.ts';
import type { Stock, StockMovement } from '../generated/prisma/client.ts';
import { toId } from '../model/id.ts';
import type { Who } from '../model/store.ts';
import { newestFirst, page } from '../platform/page.ts';
import { adjustStock, adjustStockInput, countStock, countStockInput } from '../stock/adjust.ts';
import { access, builder } from './builder.ts';
import { connectionOf, pageArgs } from './connection.ts';
import { ProductPayload } from './menu.ts';
import { mutation, ShortageType } from './mutation.ts';
import { ProductType, WhoType } from './refs.ts';

const StockType = builder.objectRef<Stock>('Stock').implement({
  fields: (t) => ({
    available: t.expose('available', { type: 'Quantity' }),
    held: t.expose('held', { type: 'Quantity', description: 'For orders that are being paid.' }),
  }),
});

builder.objectField(ProductType, 'stock', (t) =>
  t.field({
    type: StockType,
    nullable: true,
    description: 'Null where stock is not tracked.',
    async resolve({ storeId, id }, _, { load }) {
      const stock = await load.stock(storeId, id);
      return stock?.tracked ? stock : null;
    },
  }),
);

ShortageType.implement({
  fields: (t) => ({
    product: t.field({
      type: ProductType,
      resolve: ({ productId }, _, { load, storeId }) => load.product(storeId, productId) as Promise<Product>,
    }),
    requested: t.expose('requested', { type: 'Quantity' }),
    available: t.expose('available', { type: 'Quantity' }),
  }),
});

const MovementKindType = builder.enumType('StockMovementKind', { values: MOVEMENT_KINDS });

const MovementType = builder.objectRef<StockMovement>('StockMovement').implement({
  fields: (t) => ({
    id: t.exposeID('id'),
    kind: t.field({ type: MovementKindType, resolve: ({ kind }) => kind as MovementKind }),
    availableChange: t.expose('available', { type: 'Quantity' }),
    heldChange: t.expose('held', { type: 'Quantity' }),
    orderId: t.exposeID('orderId', { nullable: true }),
    reason: t.exposeString('reason', { nullable: true }),
    by: t.field({ type: WhoType, nullable: true, resolve: ({ by }) => by as Who | null }),
    at: t.expose('at', { type: 'DateTime' }),
  }),
});
const MovementConnection = connectionOf(MovementType);

builder.queryField('stockMovements', (t) =>
  t.field({
    ...access('MANAGER'),
    type: MovementConnection,
    description: 'Newest first.',
    args: { productId: t.arg.id({ required: true }), ...pageArgs },
    resolve: (_, args, { db, storeId }) =>
      page(args, (take, after) =>
        db.stockMovement.findMany(newestFirst({ storeId, productId: toId(args.productId) }, take, after)),
      ),
  }),
);

mutation('adjustStock', {
  description: 'Adds to or takes from what is available.',
  role: 'MANAGER',
  input: adjustStockInput,
  payload: ProductPayload,
  run: (context, input) => context.write(adjustStock(input)),
});

mutation('countStock', {
  description: 'Sets the stock to what was counted. Holds stay as they are.',
  role: 'MANAGER',
  input: countStockInput,
  payload: ProductPayload,
  run: (context, input) => context.write(countStock(input)),
});
