import type { VNode } from 'preact';
import { Field } from './form.tsx';
import { t } from './language.ts';

/** What the server keeps on the record for voids, refunds and decisions. */
export function ReasonField({ required = true }: { required?: boolean }): VNode {
  return <Field name="reason" label={t('Reason', 'Lý do')} required={required} maxLength={500} />;
}
