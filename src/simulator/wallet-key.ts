import { constants, generateKeyPairSync, type KeyPairKeyObjectResult, privateDecrypt } from 'node:crypto';

/** The RSA key for one-touch wallet codes. Making one is slow, so it waits until it is needed. */
export class WalletKey {
  #pair: KeyPairKeyObjectResult | undefined;

  get #keys(): KeyPairKeyObjectResult {
    this.#pair ??= generateKeyPairSync('rsa', { modulusLength: 2048 });
    return this.#pair;
  }

  publicPem(): string {
    return this.#keys.publicKey.export({ type: 'spki', format: 'pem' }).toString();
  }

  /** Null if the text was not encrypted for this key. */
  decrypt(base64: string): string | null {
    try {
      // Node 20 refuses to remove PKCS#1 v1.5 padding, which is 00 02, eight or more other bytes, then 00.
      const key = { key: this.#keys.privateKey, padding: constants.RSA_NO_PADDING };
      const block = privateDecrypt(key, Buffer.from(base64, 'base64'));
      const end = block.indexOf(0, 2);
      return block.readUInt16BE(0) === 2 && end >= 10 ? block.subarray(end + 1).toString() : null;
    } catch {
      return null;
    }
  }
}

export function isWalletCode(code: string): boolean {
  return /^(MM)?\d{18}$/.test(code);
}
