import { z } from 'zod';
import { chooseModifiers } from '../catalog/modifiers.ts';
import { offers, requireOnSale } from '../catalog/product.ts';
import { newId } from '../model/id.ts';
import { approval, exactlyOne, id, money, name, note, optional, percent, quantity } from '../model/input.ts';
import { requireCountable, withLine } from '../model/lines.ts';
import { sum } from '../model/money.ts';
import { type Line, requireStatus } from '../model/order.ts';
import { gross, repriced } from '../model/pricing.ts';
import { found, invalid } from '../model/refusal.ts';
import type { Command } from '../write/command.ts';
import type { Work } from '../write/work.ts';
import { checkDiscount, checkTotalDiscount, discountInput } from './discounts.ts';
import { orderCommand, orderInput } from './order-command.ts';

const customItem = z
  .object({ name, unitPrice: money, vatPercent: optional(percent), station: note(50) })
  .meta({ type: 'CustomItemInput' });

export const addItemInput = orderInput
  .extend({
    productId: optional(id),
    custom: optional(customItem),
    quantity,
    modifierIds: optional(z.array(id).max(100)).describe('Name one twice for a double helping.'),
    note: note(500),
    discount: discountInput,
    approval,
  })
  .check(exactlyOne('productId', 'custom'))
  .describe('Exactly one of productId and custom.');
type Input = z.output<typeof addItemInput>;

type Goods = Pick<
  Line,
  'productId' | 'name' | 'byWeight' | 'unitPrice' | 'vatRate' | 'modifiers' | 'components' | 'station'
>;

function customGoods(work: Work, custom: z.output<typeof customItem>, input: Input): Goods {
  if (input.modifierIds?.length)
    throw invalid(['modifierIds'], 'a custom item has none.', 'món tự nhập không có tuỳ chọn.');
  return {
    productId: null,
    name: custom.name,
    byWeight: true,
    unitPrice: custom.unitPrice,
    vatRate: custom.vatPercent ?? work.store.defaultVatRate,
    modifiers: [],
    components: [],
    station: custom.station ?? null,
  };
}

function menuGoods(work: Work, productId: string, input: Input): Goods {
  const offer = found(work.get(offers, productId), 'productId');
  requireOnSale(offer, input.quantity, ['productId']);
  const modifiers = chooseModifiers(offer, input.modifierIds ?? []);
  return {
    productId,
    name: offer.name,
    byWeight: offer.soldByWeight,
    unitPrice: offer.price + sum(modifiers, ({ price }) => price),
    vatRate: offer.vatRate,
    modifiers,
    components: offer.components.map((part, index) => ({ ...part, name: offer.parts?.[index]?.name ?? '' })),
    // Otherwise a paid takeaway combo with no station of its own would never reach the kitchen.
    station: offer.station ?? offer.parts?.find((part) => part.station)?.station ?? null,
  };
}

export function addItem(input: Input): Command {
  const { productId, custom, quantity } = input;
  return orderCommand('addItem', input, {
    needs: () => (productId ? [[offers, [productId]]] : []),
    decide(work, order) {
      requireStatus(order, 'DRAFT');
      const line: Line = {
        id: newId(),
        ...(custom ? customGoods(work, custom, input) : menuGoods(work, productId as string, input)),
        note: input.note ?? null,
        quantity,
        discount: input.discount ?? null,
        total: 0,
        due: 0,
        sent: 0,
        refunded: 0,
      };
      requireCountable(line, quantity, ['quantity']);
      const { lines, lineId } = withLine(order.lines, line);
      const changed = repriced(order, { lines });
      checkDiscount(work, line.discount, gross(line), []);
      if (line.discount || order.discount) checkTotalDiscount(work, order, changed, Boolean(line.discount));
      work.save(changed, { items: [{ name: line.name, quantity }] });
      return { itemId: lineId };
    },
  });
}
