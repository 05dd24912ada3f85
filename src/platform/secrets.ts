import { createCipheriv, createDecipheriv, hash, randomBytes } from 'node:crypto';
import { SetupError } from './settings.ts';

const NONCE_BYTES = 12;
const TAG_BYTES = 16;

function keyFrom(hex: string | undefined): Buffer {
  if (hex) return Buffer.from(hex, 'hex');
  throw new SetupError('Set CHOT_SECRET_KEY, which encrypts credentials. `openssl rand -hex 32` makes one.');
}

/** Encrypts a secret for the row with this id; it will not open in another row. */
export function seal(key: string | undefined, rowId: string, secret: string): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv('aes-256-gcm', keyFrom(key), nonce).setAAD(Buffer.from(rowId));
  return Buffer.concat([nonce, cipher.update(secret), cipher.final(), cipher.getAuthTag()]).toString('base64');
}

export function unseal(key: string | undefined, rowId: string, sealed: string): string {
  const bytes = Buffer.from(sealed, 'base64');
  const decipher = createDecipheriv('aes-256-gcm', keyFrom(key), bytes.subarray(0, NONCE_BYTES));
  decipher.setAAD(Buffer.from(rowId)).setAuthTag(bytes.subarray(-TAG_BYTES));
  try {
    return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
  } catch {
    throw new SetupError("CHOT_SECRET_KEY is not the key that this database's credentials were encrypted with.");
  }
}

export function digest(text: string): string {
  return hash('sha256', text, 'base64url');
}
