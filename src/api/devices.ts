import { z } from 'zod';
import {
  createPairingCode,
  newDeviceInput,
  PAIRING_MINUTES,
  type PairingCode,
  pairDevice,
  pairDeviceInput,
  pairingUrl,
  revokeDevice,
} from '../access/devices.ts';
import { saveStaff, saveStaffInput, signIn, signInInput } from '../access/staff.ts';
import type { Device, Staff } from '../generated/prisma/client.ts';
import { id } from '../model/input.ts';
import { Refusal } from '../model/refusal.ts';
import { ROLES } from '../model/store.ts';
import { access, builder } from './builder.ts';
import type { Context } from './context.ts';
import { mutation, payloadType } from './mutation.ts';
import { StoreType, WhoType } from './refs.ts';

const WRONG_CODES_PER_MINUTE = 20;

const Role = builder.enumType('Role', {
  description: 'Each role can do all that the ones below it can: manager, cashier, waiter, kitchen, display.',
  values: ROLES,
});

WhoType.implement({
  description: 'Who did something, by the names that they had then.',
  fields: (t) => ({
    deviceId: t.exposeID('deviceId'),
    device: t.exposeString('device'),
    staff: t.exposeString('staff', { nullable: true }),
    approver: t.exposeString('approver', { nullable: true, description: 'The manager whose PIN allowed it.' }),
  }),
});

const StaffType = builder.objectRef<Staff>('Staff').implement({
  fields: (t) => ({
    id: t.exposeID('id'),
    name: t.exposeString('name'),
    role: t.expose('role', { type: Role }),
    active: t.exposeBoolean('active'),
  }),
});

type DeviceView = Device & { staff?: Staff | null };

const DeviceType = builder.objectRef<DeviceView>('Device').implement({
  fields: (t) => ({
    id: t.exposeID('id'),
    name: t.exposeString('name'),
    role: t.expose('role', { type: Role }),
    store: t.field({
      type: StoreType,
      resolve: async ({ storeId }, _, { app }) => (await app.sessions.system(storeId)).store,
    }),
    staff: t.field({
      type: StaffType,
      nullable: true,
      description: "Who is signed in. The device then has the lower of its own role and this person's.",
      resolve: ({ staff }) => (staff?.active ? staff : null),
    }),
    createdAt: t.expose('createdAt', { type: 'DateTime' }),
    revokedAt: t.expose('revokedAt', { type: 'DateTime', nullable: true }),
  }),
});

function me({ db, session }: Context): Promise<DeviceView> {
  return db.device.findUniqueOrThrow({ where: { id: session.by.deviceId }, include: { staff: true } });
}

builder.queryFields((t) => ({
  me: t.field({
    ...access('DISPLAY'),
    type: DeviceType,
    description: 'The device that asks.',
    resolve: (_, __, context) => me(context),
  }),
  devices: t.field({
    ...access('MANAGER'),
    type: [DeviceType],
    description: "The store's devices that have not been revoked.",
    resolve: (_, __, { db, storeId }) =>
      db.device.findMany({ where: { storeId, revokedAt: null }, include: { staff: true }, orderBy: { id: 'asc' } }),
  }),
  staff: t.field({
    ...access('DISPLAY'),
    type: [StaffType],
    description: 'Everyone, for a sign-in screen.',
    resolve: (_, __, { db, storeId }) => db.staff.findMany({ where: { storeId }, orderBy: { id: 'asc' } }),
  }),
}));

const DevicePayload = payloadType<{ device: DeviceView }>('DevicePayload', (t) => ({
  device: t.expose('device', { type: DeviceType, nullable: true }),
}));

mutation('createPairingCode', {
  description: `A code that enrols one device, within ${PAIRING_MINUTES} minutes.`,
  role: 'MANAGER',
  input: newDeviceInput,
  payload: payloadType<PairingCode>('PairingCodePayload', (t) => ({
    code: t.exposeString('code', { nullable: true }),
    url: t.string({
      nullable: true,
      description: 'Opens the till and pairs it.',
      resolve: ({ code }, _, { app }) => code && pairingUrl(app.settings, code),
    }),
    expiresAt: t.expose('expiresAt', { type: 'DateTime', nullable: true }),
  })),
  run: ({ db, storeId }, input) => createPairingCode(db, storeId, input),
});

mutation('pairDevice', {
  description: 'Trades a pairing code for a token. It needs no token itself.',
  role: 'ANYONE',
  input: pairDeviceInput,
  payload: payloadType<{ device: DeviceView; token: string }>('PairDevicePayload', (t) => ({
    device: t.expose('device', { type: DeviceType, nullable: true }),
    token: t.exposeString('token', { nullable: true, description: 'Shown this once.' }),
  })),
  async run({ db, services: { wrongCodes }, address }, { code }) {
    const tries = wrongCodes.get(address) ?? 0;
    if (tries >= WRONG_CODES_PER_MINUTE) {
      throw new Refusal(
        'LIMIT_EXCEEDED',
        'Too many wrong codes. Wait a minute.',
        'Nhập sai quá nhiều lần, hãy chờ một phút.',
      );
    }
    wrongCodes.set(address, tries + 1);
    const enrolled = await pairDevice(db, code);
    wrongCodes.set(address, (wrongCodes.get(address) ?? 1) - 1);
    return enrolled;
  },
});

mutation('revokeDevice', {
  description: "Ends a device's token and its subscriptions, on every instance.",
  role: 'MANAGER',
  input: z.object({ deviceId: id }),
  payload: DevicePayload,
  run: async ({ db, app, storeId }, { deviceId }) => ({ device: await revokeDevice(db, app.bus, storeId, deviceId) }),
});

mutation('saveStaff', {
  description: 'Adds or changes a person.',
  role: 'MANAGER',
  input: saveStaffInput,
  payload: payloadType<{ staff: Staff }>('StaffPayload', (t) => ({
    staff: t.expose('staff', { type: StaffType, nullable: true }),
  })),
  run: async ({ db, app, storeId }, input) => ({ staff: await saveStaff(db, app.bus, storeId, input) }),
});

mutation('signIn', {
  description: 'Signs a person in on this device, in place of whoever was.',
  role: 'DISPLAY',
  input: signInInput,
  payload: DevicePayload,
  async run(context, person) {
    await signIn(context.db, context.app.bus, context.session, person);
    return { device: await me(context) };
  },
});

builder.mutationField('signOut', (t) =>
  t.field({
    ...access('DISPLAY'),
    type: DevicePayload,
    description: 'Signs out whoever is on this device.',
    async resolve(_, __, context) {
      await signIn(context.db, context.app.bus, context.session, null);
      return { device: await me(context) };
    },
  }),
);
