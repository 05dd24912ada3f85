import { hmacHex } from '../wire/crypto.ts';
import { type Fields, text } from '../wire/fields.ts';

/** Each message signs its own list, after `accessKey`. Other fields travel unsigned. */
const signedFields = {
  create: 'amount extraData ipnUrl orderId orderInfo partnerCode redirectUrl requestId requestType',
  pos: 'amount extraData orderId orderInfo partnerCode paymentCode requestId',
  query: 'orderId partnerCode requestId',
  refund: 'amount description orderId partnerCode requestId transId',
  'refund/query': 'orderId partnerCode requestId',
  ipn: 'amount extraData message orderId orderInfo orderType partnerCode payType requestId responseTime resultCode transId',
};

export type Message = keyof typeof signedFields;

export function sign(keys: { accessKey: string; secretKey: string }, message: Message, fields: Fields): string {
  const pairs = signedFields[message].split(' ').map((name) => `${name}=${text(fields[name])}`);
  return hmacHex('sha256', keys.secretKey, [`accessKey=${keys.accessKey}`, ...pairs].join('&'));
}
