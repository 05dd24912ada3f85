import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { Order } from '../api/fragments.ts';
import { graphql } from '../api/graphql.ts';
import { orders } from '../state/orders.ts';
import { useQuery } from '../state/use-query.tsx';
import { ask } from '../ui/dialogs.tsx';
import { locale, t } from '../ui/language.ts';
import { Button } from '../ui/parts.tsx';

const ReceiptPage = graphql('query ($id: ID!, $locale: Locale) { receipt(orderId: $id) { html(locale: $locale) } }');

function Receipt({ id, title }: { id: string; title: string }): VNode {
  const { data, placeholder } = useQuery(ReceiptPage, { id, locale: locale.value }, orders.value.get(id)?.version);
  const frame = useRef<HTMLIFrameElement>(null);
  if (!data) return placeholder;
  return (
    <>
      {/* The sandbox runs no script, and still lets this page print the frame. */}
      <iframe
        ref={frame}
        class="receipt"
        title={title}
        sandbox="allow-same-origin allow-modals"
        srcdoc={data.receipt?.html}
      />
      <Button look="primary" icon="receipt" onClick={() => frame.current?.contentWindow?.print()}>
        {t('Print', 'In phiếu')}
      </Button>
    </>
  );
}

export function showReceipt({ id }: Order, title: string): Promise<unknown> {
  return ask(title, () => <Receipt id={id} title={title} />);
}
