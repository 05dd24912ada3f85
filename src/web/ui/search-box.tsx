import type { InputHTMLAttributes, VNode } from 'preact';
import { t } from './language.ts';

export function SearchBox(
  input: Pick<InputHTMLAttributes<HTMLInputElement>, 'value' | 'onInput' | 'onKeyDown'>,
): VNode {
  const hint = t('Name or SKU', 'Tìm tên, mã món');
  return <input type="search" aria-label={hint} placeholder={hint} maxLength={200} {...input} />;
}
