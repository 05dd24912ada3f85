import type { VNode } from 'preact';
import { t } from './language.ts';
import { Button } from './parts.tsx';

interface Props {
  page: { hasNextPage: boolean; endCursor: string | null };
  after: string | undefined;
  onChange(after: string | undefined): void;
}

/** For a list that has the newest first. */
export function Pager({ page, after, onChange }: Props): VNode | null {
  if (!after && !page.hasNextPage) return null;
  return (
    <div class="actions">
      <Button disabled={!after} onClick={() => onChange(undefined)}>
        {t('Newest', 'Mới nhất')}
      </Button>
      <Button disabled={!page.hasNextPage} onClick={() => onChange(page.endCursor ?? undefined)}>
        {t('Older', 'Cũ hơn')}
      </Button>
    </div>
  );
}
