import type { VNode } from 'preact';
import { orderName } from '../ui/format.ts';

export function OrderLink({ order }: { order: { id: string; number: number; tables: { name: string }[] } }): VNode {
  return (
    <a class="link" href={`#/order/${order.id}`}>
      {orderName(order)}
    </a>
  );
}
