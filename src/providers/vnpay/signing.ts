import { hmacHex } from '../wire/crypto.ts';
import { type Fields, text } from '../wire/fields.ts';

const replyOrder =
  'ResponseId Command ResponseCode Message TmnCode TxnRef Amount BankCode PayDate TransactionNo TransactionType TransactionStatus OrderInfo';

const fieldOrder = {
  querydr: 'RequestId Version Command TmnCode TxnRef TransactionDate CreateDate IpAddr OrderInfo',
  querydrReply: `${replyOrder} PromotionCode PromotionAmount`,
  refund:
    'RequestId Version Command TmnCode TransactionType TxnRef Amount TransactionNo TransactionDate CreateBy CreateDate IpAddr OrderInfo',
  refundReply: replyOrder,
};

/** The text that a pay link or an IPN signs. It is also the link's query string. */
export function canonicalQuery(fields: Fields): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(fields)) {
    const signed = name.startsWith('vnp_') && name !== 'vnp_SecureHash' && name !== 'vnp_SecureHashType';
    if (signed && text(value) !== '') query.append(name, text(value));
  }
  query.sort();
  return query.toString();
}

export function signQuery(hashSecret: string, fields: Fields): string {
  return hmacHex('sha512', hashSecret, canonicalQuery(fields));
}

/** The merchant API signs raw values in a fixed order, with an empty slot for an absent one. */
export function signMessage(hashSecret: string, message: keyof typeof fieldOrder, fields: Fields): string {
  const values = fieldOrder[message].split(' ').map((name) => text(fields[`vnp_${name}`]));
  return hmacHex('sha512', hashSecret, values.join('|'));
}
