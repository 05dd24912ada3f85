import { z } from 'zod';
import { requireApproval } from '../access/approval.ts';
import { exactlyOne, money, optional, percent } from '../model/input.ts';
import { FULL_RATE, formatMoney, scale } from '../model/money.ts';
import type { Discount, Line, Order } from '../model/order.ts';
import { discountOn, linesTotal } from '../model/pricing.ts';
import { invalid, type Path } from '../model/refusal.ts';
import type { Actor } from '../model/store.ts';

/** Omitted stays omitted. Null, and a discount of nothing, both become none. */
export const discountInput = optional(
  z
    .object({ amount: optional(money), percent: optional(percent) })
    .check(exactlyOne('amount', 'percent'))
    .meta({ type: 'DiscountInput', description: 'Exactly one of the two.' })
    .transform(({ amount, percent }): Discount | null => (amount ? { amount } : percent ? { rate: percent } : null)),
);

function isLarge({ store }: Actor, discount: number, base: number): boolean {
  return discount > scale(base, store.discountApprovalRate, FULL_RATE);
}

function requireDiscountApproval(actor: Actor): void {
  const percent = actor.store.discountApprovalRate / 100;
  requireApproval(actor, `A discount above ${percent}%`, `Giảm giá trên ${percent}%`);
}

/** Checks a discount that is being given on this much. An empty order may get one ahead of its items. */
export function checkDiscount(
  actor: Actor,
  discount: Discount | null | undefined,
  base: number | null,
  at: Path,
): void {
  if (!discount) return;
  if ('rate' in discount) {
    if (discount.rate > actor.store.discountApprovalRate) requireDiscountApproval(actor);
    return;
  }
  if (base !== null && discountOn(base, discount) < discount.amount) {
    const most = formatMoney(base);
    throw invalid([...at, 'discount', 'amount'], `is more than the ${most} to discount.`, `lớn hơn số tiền ${most}.`);
  }
  if (isLarge(actor, discount.amount, base ?? 0)) requireDiscountApproval(actor);
}

/** A large discount was approved on this much: not a percent on more, nor an amount on less. */
export function checkStretch(actor: Actor, discount: Discount | null, was: number, base: number): void {
  if (!discount) return;
  const stretched = 'rate' in discount ? base > was : base < was;
  if (stretched && isLarge(actor, discountOn(base, discount), base)) requireDiscountApproval(actor);
}

/** An amount, or a percent that takes a manager, was allowed for certain items. It goes with the last of them. */
export function discountKept({ store }: Actor, { discount }: Order, lines: readonly Line[]): Discount | null {
  if (!discount || lines.length > 0) return discount;
  return 'amount' in discount || (store.hasStaff && discount.rate > store.discountApprovalRate) ? null : discount;
}

/** Small discounts can be stacked into a large one, a percent spreads to new items, and an amount grows as items leave. */
export function checkTotalDiscount(actor: Actor, before: Order, after: Order, discountGiven: boolean): void {
  // Each line's discount may have rounded up by half a đồng.
  const large = (order: Order): boolean => isLarge(actor, order.discountTotal - order.lines.length, order.subtotal);
  const added = after.subtotal - before.subtotal;
  const spread = added > 0 && isLarge(actor, after.discountTotal - before.discountTotal - after.lines.length, added);
  if (large(after) && (discountGiven || spread || !large(before))) requireDiscountApproval(actor);
  if (after.discount && 'amount' in after.discount)
    checkStretch(actor, after.discount, linesTotal(before.lines), linesTotal(after.lines));
}
