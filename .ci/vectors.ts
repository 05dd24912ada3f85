// Usage: tsx .ci/vectors.ts <vectors.json>
// Signs each vector's input with the adapters' own code, and compares the result with the vector's signature.
import { readFileSync } from 'node:fs';
import { z } from 'zod';
import * as momo from '../src/providers/momo/signing.ts';
import * as payos from '../src/providers/payos/signing.ts';
import * as vnpay from '../src/providers/vnpay/signing.ts';
import { type Fields, text } from '../src/providers/wire/fields.ts';
import * as zalopay from '../src/providers/zalopay/signing.ts';

type Signer = (key: string, input: Fields) => string;

function momoSigner(message: momo.Message): Signer {
  return (secretKey, input) => momo.sign({ accessKey: text(input.accessKey), secretKey }, message, input);
}

function zalopaySigner(operation: zalopay.Operation): Signer {
  return (key, input) => zalopay.signRequest(key, operation, input, text(input.paymentCodeRaw));
}

const signers: Record<string, Signer> = {
  'momo create': momoSigner('create'),
  'momo pos': momoSigner('pos'),
  'momo query': momoSigner('query'),
  'momo refund': momoSigner('refund'),
  'momo ipn-or-redirect': momoSigner('ipn'),
  'zalopay create': zalopaySigner('create'),
  'zalopay quick_pay': zalopaySigner('quick_pay'),
  'zalopay query': zalopaySigner('query'),
  'zalopay cancel': zalopaySigner('cancel'),
  'zalopay refund': zalopaySigner('refund'),
  'zalopay query_refund': zalopaySigner('query_refund'),
  'zalopay callback': (key, input) => zalopay.signCallback(key, text(input.data)),
  'vnpay pay': vnpay.signQuery,
  'vnpay ipn': vnpay.signQuery,
  'vnpay querydr-request': (key, input) => vnpay.signMessage(key, 'querydr', input),
  'vnpay querydr-response': (key, input) => vnpay.signMessage(key, 'querydrReply', input),
  'vnpay refund-request': (key, input) => vnpay.signMessage(key, 'refund', input),
  'vnpay refund-response': (key, input) => vnpay.signMessage(key, 'refundReply', input),
  'payos create': payos.signCreate,
  'payos response': payos.signData,
  'payos webhook': payos.signData,
};

/** Messages that Chốt neither sends nor reads. Any other without a signer is a failure. */
const unused = new Set(['momo confirm', 'zalopay redirect', 'sepay webhook']);

const vectorFile = z.object({
  signatures: z.array(
    z.object({
      id: z.string(),
      provider: z.string(),
      operation: z.string(),
      key: z.string(),
      input: z.record(z.string(), z.unknown()),
      expected: z.string(),
    }),
  ),
});

const path = process.argv[2];
if (path === undefined) {
  console.error('Usage: tsx .ci/vectors.ts <vectors.json>');
  process.exit(1);
}

const { signatures } = vectorFile.parse(JSON.parse(readFileSync(path, 'utf8')));
let checked = 0;
let wrong = 0;
for (const { id, provider, operation, key, input, expected } of signatures) {
  const messages = operation.split(', ').map((name) => `${provider} ${name}`);
  if (messages.every((message) => unused.has(message))) continue;
  checked += 1;
  if (messages.some((message) => signers[message]?.(key, input) !== expected)) {
    wrong += 1;
    console.error(`mismatch: ${id}`);
  }
}
console.log(`${checked} vectors checked, ${wrong} wrong; ${signatures.length - checked} are for unused messages`);
process.exitCode = checked === 0 || wrong > 0 ? 1 : 0;
