import { z } from 'zod';
import { deleteCategory, deleteCategoryInput, saveCategory, saveCategoryInput } from '../catalog/categories.ts';
import { readModifierGroups, saveModifierGroup, saveModifierGroupInput } from '../catalog/modifiers.ts';
import type { ModifierGroup, Product } from '../catalog/product.ts';
import { listProducts } from '../catalog/read-products.ts';
import { saveProduct, saveProductInput, setSoldOut, setSoldOutInput } from '../catalog/save-products.ts';
import type { Category } from '../generated/prisma/client.ts';
import type { Versioned } from '../live/bus.ts';
import { toId } from '../model/id.ts';
import { id, parseInput, rawText } from '../model/input.ts';
import type { Modifier } from '../model/order.ts';
import { access, builder, given } from './builder.ts';
import { connectionOf, pageArgs } from './connection.ts';
import { loadAll } from './loaders.ts';
import { mutation, payloadType } from './mutation.ts';
import { ProductType } from './refs.ts';
import { stream } from './stream.ts';

const CategoryType = builder.objectRef<Category>('Category').implement({
  fields: (t) => ({ id: t.exposeID('id'), name: t.exposeString('name'), position: t.exposeInt('position') }),
});

const ModifierType = builder.objectRef<Modifier>('Modifier').implement({
  fields: (t) => ({ id: t.exposeID('id'), name: t.exposeString('name'), price: t.expose('price', { type: 'Money' }) }),
});

const ModifierGroupType = builder.objectRef<ModifierGroup>('ModifierGroup').implement({
  description: 'A choice such as size or toppings. An item takes from `min` to `max` of its options.',
  fields: (t) => ({
    id: t.exposeID('id'),
    name: t.exposeString('name'),
    min: t.exposeInt('min'),
    max: t.exposeInt('max'),
    options: t.expose('options', { type: [ModifierType] }),
  }),
});

export const ComponentType = builder.objectRef<Product['components'][number]>('Component');
ComponentType.implement({
  fields: (t) => ({
    product: t.field({
      type: ProductType,
      resolve: ({ productId }, _, { load, storeId }) => load.product(storeId, productId) as Promise<Product>,
    }),
    quantity: t.expose('quantity', { type: 'Quantity', description: 'In one combo.' }),
  }),
});

ProductType.implement({
  fields: (t) => ({
    id: t.exposeID('id'),
    sku: t.exposeString('sku'),
    name: t.exposeString('name'),
    price: t.expose('price', { type: 'Money' }),
    vatPercent: t.float({ resolve: ({ vatRate }) => vatRate / 100 }),
    soldByWeight: t.exposeBoolean('soldByWeight', {
      description: 'Only such a product takes a quantity with decimals.',
    }),
    station: t.exposeString('station', { nullable: true }),
    soldOut: t.exposeBoolean('soldOut'),
    archived: t.exposeBoolean('archived'),
    category: t.field({
      type: CategoryType,
      nullable: true,
      resolve: ({ storeId, categoryId }, _, { load }) => (categoryId ? load.category(storeId, categoryId) : null),
    }),
    modifierGroups: t.field({
      type: [ModifierGroupType],
      resolve: ({ storeId, modifierGroupIds }, _, { load }) => loadAll(load.modifierGroup, storeId, modifierGroupIds),
    }),
    components: t.expose('components', { type: [ComponentType], description: 'Empty unless it is a combo.' }),
  }),
});

const productFilter = z.looseObject({ search: rawText(200).optional(), categoryId: id.optional() });
const ProductConnection = connectionOf(ProductType);

builder.queryFields((t) => ({
  product: t.field({
    ...access('DISPLAY'),
    type: ProductType,
    nullable: true,
    args: { id: t.arg.id({ required: true }) },
    resolve: (_, { id }, { load, storeId }) => load.product(storeId, toId(id)),
  }),
  products: t.field({
    ...access('DISPLAY'),
    type: ProductConnection,
    description: 'By name.',
    args: {
      search: t.arg.string({ description: 'Words of the name or SKU, in any order, case or accents.' }),
      categoryId: t.arg.id(),
      archived: t.arg.boolean({ description: 'By default, only what is on the menu.' }),
      changedSince: t.arg.int({ description: 'A menu version. Includes what has been archived since.' }),
      ...pageArgs,
    },
    resolve: (_, args, { db, storeId }) => listProducts(db, storeId, parseInput(productFilter, given(args))),
  }),
  categories: t.field({
    ...access('DISPLAY'),
    type: [CategoryType],
    resolve: (_, __, { db, storeId }) =>
      db.category.findMany({ where: { storeId }, orderBy: [{ position: 'asc' }, { id: 'asc' }] }),
  }),
  modifierGroups: t.field({
    ...access('DISPLAY'),
    type: [ModifierGroupType],
    resolve: (_, __, { db, storeId }) => readModifierGroups(db, { storeId }),
  }),
}));

const MenuEvent = builder
  .objectRef<Versioned>('MenuEvent')
  .implement({ fields: (t) => ({ version: t.exposeInt('version') }) });

builder.subscriptionField('menuUpdated', (t) =>
  t.field({
    ...access('DISPLAY'),
    type: MenuEvent,
    description:
      "The menu's version now, then after each change to products, categories, modifiers or tables. Stock levels do not count.",
    subscribe: (_, __, { services, storeId }) =>
      stream(services.feeds.menu.subscribe(storeId, storeId), ({ items }) => items),
    resolve: (event: Versioned) => event,
  }),
);

export const ProductPayload = payloadType('ProductPayload', (t) => ({
  product: t.field({
    type: ProductType,
    nullable: true,
    resolve: ({ productId }, _, { load, storeId }) => (productId ? load.product(storeId, productId) : null),
  }),
}));

mutation('saveProduct', {
  description: 'Creates the product, or updates the one with this SKU.',
  role: 'MANAGER',
  input: saveProductInput,
  payload: ProductPayload,
  run: async ({ services, session }, input) => ({ productId: await saveProduct(services, session.store, input) }),
});

mutation('setSoldOut', {
  description: 'Stops or allows new items of this product, and of combos that contain it.',
  role: 'KITCHEN',
  input: setSoldOutInput,
  payload: ProductPayload,
  run: async ({ services, storeId }, input) => ({ productId: await setSoldOut(services, storeId, input) }),
});

const CategoryPayload = payloadType<{ category: Category }>('CategoryPayload', (t) => ({
  category: t.expose('category', { type: CategoryType, nullable: true }),
}));

mutation('saveCategory', {
  description: 'Changes the category with this id or name, or creates it.',
  role: 'MANAGER',
  input: saveCategoryInput,
  payload: CategoryPayload,
  run: async ({ services, storeId }, input) => ({ category: await saveCategory(services, storeId, input) }),
});

mutation('deleteCategory', {
  description: 'Its products stay, without a category.',
  role: 'MANAGER',
  input: deleteCategoryInput,
  payload: CategoryPayload,
  run: async ({ services, storeId }, { categoryId }) => ({
    category: await deleteCategory(services, storeId, categoryId),
  }),
});

mutation('saveModifierGroup', {
  description: 'Changes the group with this id or name, or creates it.',
  role: 'MANAGER',
  input: saveModifierGroupInput,
  payload: payloadType<{ modifierGroup: ModifierGroup }>('ModifierGroupPayload', (t) => ({
    modifierGroup: t.expose('modifierGroup', { type: ModifierGroupType, nullable: true }),
  })),
  run: async ({ services, storeId }, input) => ({ modifierGroup: await saveModifierGroup(services, storeId, input) }),
});
