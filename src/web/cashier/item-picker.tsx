// Choosing part of an order, to split it off or to refund it.
import type { VNode } from 'preact';
import type { Item } from '../api/fragments.ts';
import { number } from '../ui/format.ts';
import { Stepper } from '../ui/parts.tsx';
import { ItemText } from './bill-parts.tsx';

export interface Picked {
  itemId: string;
  quantity: number;
}

interface Props {
  items: Item[];
  picked: Picked[];
  onChange(picked: Picked[]): void;
}

export function ItemPicker({ items, picked, onChange }: Props): VNode {
  const thousandths = (quantity: number): number => Math.round(quantity * 1000) / 1000;
  return (
    <ul>
      {items.map((item) => {
        const most = thousandths(item.quantity - item.refundedQuantity);
        const taken = picked.find(({ itemId }) => itemId === item.id)?.quantity ?? 0;
        function step(change: number): void {
          const quantity = Math.min(most, Math.max(0, thousandths(taken + change)));
          const others = picked.filter(({ itemId }) => itemId !== item.id);
          onChange(quantity > 0 ? [...others, { itemId: item.id, quantity }] : others);
        }
        return (
          <li key={item.id} class="line">
            <ItemText item={item} />
            <Stepper onStep={step}>
              {number(taken)} / {number(most)}
            </Stepper>
          </li>
        );
      })}
    </ul>
  );
}
