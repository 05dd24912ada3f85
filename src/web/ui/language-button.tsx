import type { VNode } from 'preact';
import { switchLanguage, t } from './language.ts';
import { Button } from './parts.tsx';

/** It names the other language, in that language. */
export function LanguageButton(): VNode {
  return (
    <Button look="quiet" label={t('Tiếng Việt', 'English')} onClick={switchLanguage}>
      {t('VI', 'EN')}
    </Button>
  );
}
