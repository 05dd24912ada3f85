import { randomBytes, randomInt } from 'node:crypto';
import { z } from 'zod';
import type { Device } from '../generated/prisma/client.ts';
import type { Bus } from '../live/bus.ts';
import { newId } from '../model/id.ts';
import { name, rawText } from '../model/input.ts';
import { found, invalid } from '../model/refusal.ts';
import { ROLES } from '../model/store.ts';
import type { Database, Transaction } from '../platform/database.ts';
import { digest } from '../platform/secrets.ts';
import { publicUrl, type Settings } from '../platform/settings.ts';
import { announceAccess } from './sessions.ts';

export const role = z.enum(ROLES).meta({ type: 'Role' });
export const newDeviceInput = z.object({ name, role });
type NewDevice = z.output<typeof newDeviceInput>;

export interface Enrolled {
  device: Device;
  /** Shown this once: only its hash is stored. */
  token: string;
}

export async function addDevice(db: Transaction, storeId: string, { name, role }: NewDevice): Promise<Enrolled> {
  const token = `chot_${randomBytes(32).toString('base64url')}`;
  const device = await db.device.create({ data: { id: newId(), storeId, name, role, tokenHash: digest(token) } });
  return { device, token };
}

export async function revokeDevice(db: Database, bus: Bus, storeId: string, id: string): Promise<Device> {
  await db.device.updateMany({ where: { id, storeId, revokedAt: null }, data: { revokedAt: new Date() } });
  const device = found(await db.device.findFirst({ where: { id, storeId } }), 'deviceId');
  await announceAccess(bus, storeId);
  return device;
}

export const PAIRING_MINUTES = 10;
// No letters that look like digits. Twelve of these are 59 bits: far too many to guess in the time.
const CODE_LETTERS = '23456789ABCDEFGHJKMNPQRSTUVWXYZ';

export interface PairingCode {
  code: string;
  expiresAt: Date;
}

function codeHash(code: string): string {
  return digest(code.toUpperCase().replace(/[\s-]/g, ''));
}

export async function createPairingCode(
  db: Database,
  storeId: string,
  { name, role }: NewDevice,
): Promise<PairingCode> {
  const group = (): string => Array.from({ length: 4 }, () => CODE_LETTERS[randomInt(CODE_LETTERS.length)]).join('');
  const code = [group(), group(), group()].join('-');
  const expiresAt = new Date(Date.now() + PAIRING_MINUTES * 60_000);
  await db.pairingCode.deleteMany({ where: { expiresAt: { lt: new Date() } } });
  await db.pairingCode.create({ data: { codeHash: codeHash(code), storeId, name, role, expiresAt } });
  return { code, expiresAt };
}

/** The code goes after the "#", which browsers never send, so no log has it. */
export function pairingUrl(settings: Settings, code: string): string {
  return `${publicUrl(settings)}/#pair=${code}`;
}

export const pairDeviceInput = z.object({ code: rawText(40) });

export function pairDevice(db: Database, code: string): Promise<Enrolled> {
  return db.$transaction(async (tx) => {
    const where = { codeHash: codeHash(code), expiresAt: { gt: new Date() } };
    const offer = await tx.pairingCode.findFirst({ where });
    // Of two devices that race with one code, only one deletes it.
    if (!offer || (await tx.pairingCode.deleteMany({ where })).count === 0) {
      throw invalid(['code'], 'is wrong, used or expired.', 'sai, đã dùng hoặc đã hết hạn.', 'NOT_FOUND');
    }
    return addDevice(tx, offer.storeId, offer);
  });
}
