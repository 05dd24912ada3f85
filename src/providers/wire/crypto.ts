import { constants, createHmac, createPublicKey, publicEncrypt, randomBytes, timingSafeEqual } from 'node:crypto';

export function hmacHex(algorithm: 'sha256' | 'sha512', key: string, message: string): string {
  return createHmac(algorithm, key).update(message).digest('hex');
}

/** Compares in constant time. Hex of either case is the same signature. */
export function isSignature(received: unknown, expected: string): boolean {
  if (typeof received !== 'string') return false;
  const theirs = Buffer.from(received.toLowerCase());
  const ours = Buffer.from(expected);
  return theirs.length === ours.length && timingSafeEqual(theirs, ours);
}

/** A wallet code as MoMo and ZaloPay take it. Null if the key is missing or unusable, or the code too long for it. */
export function encryptPaymentCode(publicKey: string | null, paymentCode: string): string | null {
  if (publicKey === null) return null;
  try {
    // The providers hand out their keys as bare base64.
    const key = publicKey.includes('-----')
      ? publicKey
      : createPublicKey({ key: Buffer.from(publicKey, 'base64'), format: 'der', type: 'spki' });
    return publicEncrypt({ key, padding: constants.RSA_PKCS1_PADDING }, Buffer.from(paymentCode)).toString('base64');
  } catch {
    return null;
  }
}

/** 96 random bits, as 24 digits and capital letters: a form that VNPay, MoMo and ZaloPay all accept. */
export function randomReference(): string {
  return randomBytes(12).toString('hex').toUpperCase();
}
