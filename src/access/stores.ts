import { z } from 'zod';
import type { Bus } from '../live/bus.ts';
import { newId } from '../model/id.ts';
import { distinct, name, note, optional, percent, saying, taxCode, text } from '../model/input.ts';
import type { Database } from '../platform/database.ts';
import { addDevice } from './devices.ts';
import { announceAccess } from './sessions.ts';

function isTimeZone(timeZone: string): boolean {
  try {
    // PostgreSQL reads an offset such as "+07:00" with the opposite sign, so only names will do.
    return (
      /^[A-Za-z]/.test(Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone) && /\/|^UTC$/.test(timeZone)
    );
  } catch {
    return false;
  }
}

export const storeSettingsInput = z.object({
  name: optional(name),
  timeZone: optional(
    text(100).refine(isTimeZone, saying('must be a name such as Asia/Ho_Chi_Minh.', 'phải có dạng Asia/Ho_Chi_Minh.')),
  ),
  dayCutoffHour: optional(z.int().min(0).max(23)).describe('The hour at which a new business day begins.'),
  defaultVatPercent: optional(percent).describe('For new products and custom items that name no rate.'),
  pricesIncludeVat: optional(z.boolean()).describe('Applies to orders opened from now on.'),
  serviceChargePercent: optional(percent).describe('Applies to orders opened from now on.'),
  cashRounding: optional(
    z
      .int()
      .refine((step) => [0, 500, 1000].includes(step), saying('must be 0, 500 or 1000.', 'phải là 0, 500 hoặc 1000.')),
  ),
  discountApprovalPercent: optional(percent).describe("With staff set up, a larger discount needs a manager's PIN."),
  tenders: optional(z.array(text(50)).min(1).max(50).check(distinct())).describe('The kinds of EXTERNAL payment.'),
  address: note(300),
  phone: note(50),
  taxCode: optional(taxCode),
  receiptFooter: note(500),
});
type StoreSettings = z.output<typeof storeSettingsInput>;

function columns(input: StoreSettings): object {
  const { address, phone, taxCode, receiptFooter, ...rest } = input;
  const { defaultVatPercent, serviceChargePercent, discountApprovalPercent, ...plain } = rest;
  const required = {
    ...plain,
    defaultVatRate: defaultVatPercent,
    serviceRate: serviceChargePercent,
    discountApprovalRate: discountApprovalPercent,
  };
  const given = Object.entries(required).filter(([, value]) => value != null);
  return { ...Object.fromEntries(given), address, phone, taxCode, receiptFooter };
}

export function createStore(
  db: Database,
  sandbox: boolean,
  settings: StoreSettings & { name: string },
): Promise<{ storeId: string; token: string }> {
  return db.$transaction(async (tx) => {
    const storeId = newId();
    await tx.store.create({ data: { ...columns(settings), id: storeId, name: settings.name, sandbox } });
    await tx.orderCounter.create({ data: { id: storeId, storeId, day: '', last: 0 } });
    const { token } = await addDevice(tx, storeId, { name: 'Quản lý', role: 'MANAGER' });
    return { storeId, token };
  });
}

export async function updateStore(db: Database, bus: Bus, storeId: string, settings: StoreSettings): Promise<void> {
  await db.store.update({ where: { id: storeId }, data: columns(settings) });
  await announceAccess(bus, storeId);
}
