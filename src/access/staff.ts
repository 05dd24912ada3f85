import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import { promisify } from 'node:util';
import { z } from 'zod';
import type { Staff } from '../generated/prisma/client.ts';
import type { Bus } from '../live/bus.ts';
import { newId } from '../model/id.ts';
import { id, name, optional, pin } from '../model/input.ts';
import { found, invalid, type Path, Refusal } from '../model/refusal.ts';
import { asRead } from '../model/text.ts';
import type { Database } from '../platform/database.ts';
import { role } from './devices.ts';
import { announceAccess, type Session } from './sessions.ts';

const WRONG_TRIES_MAX = 5;
const LOCKOUT_MINUTES = 5;

const derive = promisify<string, string, number, Buffer>(scrypt);

async function hashPin(digits: string, salt = randomBytes(16).toString('hex')): Promise<string> {
  return `${salt}:${(await derive(digits, salt, 32)).toString('hex')}`;
}

export const saveStaffInput = z.object({
  id: optional(id).describe('Omit it to add a person.'),
  name,
  role,
  pin: optional(pin).describe('4 to 12 digits. Setting it also lifts a lock-out.'),
  active: optional(z.boolean()),
});

export async function saveStaff(
  db: Database,
  bus: Bus,
  storeId: string,
  input: z.output<typeof saveStaffInput>,
): Promise<Staff> {
  const secret = input.pin ? { pinHash: await hashPin(input.pin), wrongTries: 0 } : undefined;
  const data = { name: input.name, role: input.role, active: input.active ?? undefined };
  // History and the sign-in screen go by name, and a request that is sent twice must not add two people.
  const others = await db.staff.findMany({ where: { storeId, active: true, id: { not: input.id ?? undefined } } });
  if (input.active !== false && others.some((other) => asRead(other.name) === asRead(input.name))) {
    throw invalid(['name'], 'someone else here has this name.', 'đã có nhân viên trùng tên.');
  }
  let staff: Staff | undefined;
  if (input.id)
    [staff] = await db.staff.updateManyAndReturn({ where: { id: input.id, storeId }, data: { ...data, ...secret } });
  else if (secret) staff = await db.staff.create({ data: { id: newId(), storeId, ...data, ...secret } });
  else throw invalid(['pin'], 'a new person needs a PIN.', 'nhân viên mới cần có mã PIN.');
  // Or making them active again would sign them back in without a PIN.
  if (staff?.active === false)
    await db.device.updateMany({ where: { storeId, staffId: staff.id }, data: { staffId: null } });
  await announceAccess(bus, storeId);
  return found(staff, 'id');
}

export const signInInput = z.object({ staffId: id, pin });
type Credentials = z.output<typeof signInInput>;

/**
 * Wrong tries are counted in the database, so the limit holds across devices and instances. A try counts as wrong
 * until it proves right, so that sending many at once gains nothing.
 */
async function checkPin(db: Database, storeId: string, { staffId, pin }: Credentials, at: Path): Promise<Staff | null> {
  const where = { id: staffId, storeId, active: true };
  const staff = found(await db.staff.findFirst({ where }), ...at, 'staffId');
  const rested = { lastTryAt: { lt: new Date(Date.now() - LOCKOUT_MINUTES * 60_000) } };
  const { count } = await db.staff.updateMany({
    where: { ...where, OR: [{ wrongTries: { lt: WRONG_TRIES_MAX } }, rested] },
    data: { wrongTries: { increment: 1 }, lastTryAt: new Date() },
  });
  if (count === 0) {
    throw invalid(
      [...at, 'pin'],
      `too many wrong tries. Wait ${LOCKOUT_MINUTES} minutes, or have a manager set a new PIN.`,
      `nhập sai quá nhiều lần. Hãy chờ ${LOCKOUT_MINUTES} phút hoặc nhờ quản lý đặt lại mã PIN.`,
      'LIMIT_EXCEEDED',
    );
  }
  const given = await hashPin(pin, staff.pinHash.split(':')[0]);
  if (!timingSafeEqual(Buffer.from(given), Buffer.from(staff.pinHash))) return null;
  await db.staff.update({ where: { id: staffId }, data: { wrongTries: 0 } });
  return staff;
}

/** Signs this person in on the device, or whoever is there out. */
export async function signIn(
  db: Database,
  bus: Bus,
  { store, by }: Session,
  person: Credentials | null,
): Promise<void> {
  if (person && !(await checkPin(db, store.id, person, []))) throw invalid(['pin'], 'is wrong.', 'không đúng.');
  await db.device.update({ where: { id: by.deviceId }, data: { staffId: person?.staffId ?? null } });
  await announceAccess(bus, store.id);
}

/** The session for one action that a manager has approved. */
export async function approved(db: Database, session: Session, manager: Credentials): Promise<Session> {
  const staff = await checkPin(db, session.store.id, manager, ['approval']);
  if (staff?.role !== 'MANAGER') {
    throw new Refusal('APPROVAL_REQUIRED', "That is not a manager's PIN.", 'Mã PIN quản lý không đúng.', {
      field: ['approval', 'pin'],
    });
  }
  return { ...session, by: { ...session.by, approverId: staff.id, approver: staff.name } };
}
