import {
  defaultFieldResolver,
  GraphQLError,
  type GraphQLField,
  type GraphQLFieldResolver,
  type GraphQLSchema,
} from 'graphql';
import { covers, type Role } from '../model/store.ts';
import { builder } from './builder.ts';
import { type Context, forbidden } from './context.ts';
import './devices.ts';
import './kitchen.ts';
import './ledger.ts';
import './menu-file.ts';
import './refunds.ts';
import './reports.ts';
import './shifts.ts';
import './stock.ts';
import './store.ts';
import './tables.ts';

function check({ session }: Context, needed: Role, changes: boolean): void {
  if (!covers(session.role, needed)) throw forbidden(needed);
  // Otherwise a waiter could gain the device's role by signing out, and history would name nobody.
  const shared = session.deviceRole === 'CASHIER' || session.deviceRole === 'WAITER';
  if (changes && needed !== 'DISPLAY' && shared && session.store.hasStaff && !session.by.staffId) {
    throw new GraphQLError('Sign in on this device first.', { extensions: { code: 'FORBIDDEN', reason: 'SIGN_IN' } });
  }
}

/** A root field that does not say who may use it stops the server from starting. */
function guard(field: GraphQLField<unknown, Context>, changes: boolean): void {
  const needed = field.extensions.access as Role | 'ANYONE' | undefined;
  if (!needed) throw new Error(`${field.name} does not say who may use it`);
  if (needed === 'ANYONE') return;
  field.description = [field.description, `Role: ${needed}.`].filter(Boolean).join(' ');
  const step = field.subscribe ? 'subscribe' : 'resolve';
  const proceed: GraphQLFieldResolver<unknown, Context> = field[step] ?? defaultFieldResolver;
  field[step] = (root, args, context, info) => {
    check(context, needed, changes);
    return proceed(root, args, context, info);
  };
}

function build(): GraphQLSchema {
  const built = builder.toSchema();
  for (const root of [built.getQueryType(), built.getMutationType(), built.getSubscriptionType()]) {
    for (const field of Object.values(root?.getFields() ?? {})) guard(field, root === built.getMutationType());
  }
  return built;
}

export const schema: GraphQLSchema = build();
