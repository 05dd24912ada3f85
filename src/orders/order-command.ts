import { z } from 'zod';
import { stocks } from '../catalog/stock.ts';
import { id, idempotencyKey, optional } from '../model/input.ts';
import { stockIds } from '../model/lines.ts';
import type { Order } from '../model/order.ts';
import type { Need } from '../platform/rows.ts';
import type { Command, Refs } from '../write/command.ts';
import { orders } from '../write/order-rows.ts';
import type { Work } from '../write/work.ts';

export const orderInput = z.object({ idempotencyKey, orderId: id });
export const expectedVersion = optional(z.int()).describe('Refuse if the order has changed since this version.');

export interface OrderRule<Result> {
  locks?: Need[];
  needs?(order: Order, work: Work): Need[];
  decide(work: Work, order: Order): Result;
}

/** A command about one order, under its lock. */
export function onOrder<Result>(name: string, orderId: string, rule: OrderRule<Result>): Command<Result> {
  const { needs } = rule;
  return {
    name,
    locks: [[orders, [orderId]], ...(rule.locks ?? [])],
    needs: needs && ((work) => needs(work.order(orderId), work)),
    decide: (work) => rule.decide(work, work.order(orderId)),
  };
}

/** One that a device sends, with an idempotency key. */
export function orderCommand(
  name: string,
  input: z.output<typeof orderInput>,
  rule: OrderRule<Refs | undefined>,
): Command {
  const { orderId } = input;
  const decide = (work: Work, order: Order): Refs => ({ orderId, ...rule.decide(work, order) });
  return Object.assign(onOrder(name, orderId, { ...rule, decide }), { input });
}

export function lineStock(order: Order): Need {
  return [stocks, stockIds(order.lines)];
}

export function heldStock(order: Order): Need {
  return [stocks, Object.keys(order.heldStock)];
}
