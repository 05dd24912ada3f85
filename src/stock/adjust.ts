import { z } from 'zod';
import { offers } from '../catalog/product.ts';
import { moveStock, type Stock, stocks } from '../catalog/stock.ts';
import { count, id, idempotencyKey, note, quantityChange } from '../model/input.ts';
import { requireCountable } from '../model/lines.ts';
import { formatQuantity, QUANTITY_MAX } from '../model/money.ts';
import { found, invalid } from '../model/refusal.ts';
import type { Command } from '../write/command.ts';
import type { Work } from '../write/work.ts';

const base = z.object({ idempotencyKey, productId: id, reason: note(500) });

function stockCommand(
  name: string,
  input: z.output<typeof base>,
  [field, quantity]: [string, number],
  decide: (work: Work, stock: Stock) => void,
): Command {
  const { productId } = input;
  return {
    name,
    input,
    needs: () => [
      [offers, [productId]],
      [stocks, [productId]],
    ],
    decide(work) {
      const product = found(work.get(offers, productId), 'productId');
      const stock = work.get(stocks, productId);
      if (!stock?.tracked) {
        throw invalid(
          ['productId'],
          'its stock is not tracked: set trackStock first.',
          'món này không theo dõi tồn kho.',
          'WRONG_STATE',
        );
      }
      requireCountable({ byWeight: product.soldByWeight, name: product.name }, quantity, [field]);
      decide(work, stock);
      return { productId };
    },
  };
}

export const adjustStockInput = base.extend({ change: quantityChange });

export function adjustStock(input: z.output<typeof adjustStockInput>): Command {
  return stockCommand('adjustStock', input, ['change', input.change], (work, stock) => {
    if (stock.available + input.change > QUANTITY_MAX * 1000) {
      throw invalid(['change'], 'is more than a store can hold.', 'vượt quá sức chứa.', 'LIMIT_EXCEEDED');
    }
    moveStock(work, 'ADJUST', { [stock.id]: input.change }, { reason: input.reason });
  });
}

export const countStockInput = base.extend({
  counted: count.describe('All that is on the shelf, including what is held for orders being paid.'),
});

export function countStock(input: z.output<typeof countStockInput>): Command {
  return stockCommand('countStock', input, ['counted', input.counted], (work, stock) => {
    if (input.counted < stock.held) {
      const held = formatQuantity(stock.held);
      throw invalid(
        ['counted'],
        `is less than the ${held} held for orders being paid. Finish or reopen those first.`,
        `ít hơn ${held} đang giữ cho các đơn chờ thanh toán. Hãy xử lý các đơn đó trước.`,
        'WRONG_STATE',
      );
    }
    moveStock(work, 'COUNT', { [stock.id]: input.counted - stock.held - stock.available }, { reason: input.reason });
  });
}
