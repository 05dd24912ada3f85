import { hmacHex } from '../wire/crypto.ts';
import { type Fields, text } from '../wire/fields.ts';

const orderFields = 'app_id app_trans_id app_user amount app_time embed_data item';

/** `key1` and `plainCode` are signed but never sent. */
const signedFields = {
  create: orderFields,
  quick_pay: `${orderFields} plainCode`,
  query: 'app_id app_trans_id key1',
  cancel: 'app_id app_trans_id key1',
  refund: 'app_id zp_trans_id amount description timestamp',
  query_refund: 'app_id m_refund_id timestamp',
};

export type Operation = keyof typeof signedFields;

export function signRequest(key1: string, operation: Operation, fields: Fields, plainCode?: string): string {
  const values: Fields = { ...fields, key1, plainCode };
  const message = signedFields[operation].split(' ').map((name) => text(values[name]));
  return hmacHex('sha256', key1, message.join('|'));
}

/** `data` must be the text as it came: parsed and written again, its escapes would differ. */
export function signCallback(key2: string, data: string): string {
  return hmacHex('sha256', key2, data);
}
