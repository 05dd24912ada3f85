// The conventions of every mutation: one input, checked by its rule, and a payload of the result and `error`.
import type { FieldMap, ObjectFieldBuilder, ObjectRef } from '@pothos/core';
import type { z } from 'zod';
import { approved } from '../access/staff.ts';
import { toId } from '../model/id.ts';
import { parseInput } from '../model/input.ts';
import type { Order } from '../model/order.ts';
import { ERROR_CODES, Refusal, type Shortage } from '../model/refusal.ts';
import type { Role } from '../model/store.ts';
import type { Outcome, Refs } from '../write/command.ts';
import { access, builder, enumOf, Locale } from './builder.ts';
import { Context } from './context.ts';
import { inputType } from './inputs.ts';

type Types = typeof builder.$inferSchemaTypes;

/** After a refusal, the ids are those of the input, so that the current state stands beside the error. */
export type Payload<Result = Refs> = Partial<Result> & { error?: Refusal; orders?: ReadonlyMap<string, Order> };

const ErrorCode = enumOf('ErrorCode', {
  ...Object.fromEntries(ERROR_CODES.map((code) => [code, null])),
  BUSY: 'Nothing was done. Send the same request again.',
  ORDER_CHANGED: 'The order is no longer at `expectedVersion`.',
  PAYMENT_IN_PROGRESS: "The payload's payment is the one still open.",
  APPROVAL_REQUIRED: "Send the request again with a manager's PIN in `approval`.",
} as Record<string, string | null>);

export const ShortageType = builder.objectRef<Shortage>('Shortage');

const UserError = builder.objectRef<Pick<Refusal, 'code' | 'text' | 'particulars'>>('UserError').implement({
  description: 'A refusal. Nothing was changed.',
  fields: (t) => ({
    code: t.expose('code', { type: ErrorCode }),
    message: t.string({
      args: { locale: t.arg({ type: Locale }) },
      resolve: ({ text }, { locale }) => text[locale ?? 'VI'],
    }),
    field: t.stringList({
      nullable: true,
      description: 'The path of the input field at fault.',
      resolve: ({ particulars }) => particulars.field?.map(String),
    }),
    shortages: t.field({
      type: [ShortageType],
      description: 'With OUT_OF_STOCK.',
      resolve: ({ particulars }) => particulars.shortages ?? [],
    }),
  }),
});

/** The refusal is copied, because graphql throws any `Error` that a resolver returns. */
export function payloadType<Result = Refs>(
  name: string,
  fields: (t: ObjectFieldBuilder<Types, Payload<Result>>) => FieldMap,
): ObjectRef<Types, Payload<Result>> {
  return builder.objectRef<Payload<Result>>(name).implement({
    fields: (t) => ({
      ...fields(t),
      error: t.field({ type: UserError, nullable: true, resolve: ({ error }) => error && { ...error } }),
    }),
  });
}

interface Definition<Rule extends z.ZodObject, Result> {
  description: string;
  role: Role | 'ANYONE';
  input: Rule;
  payload: ObjectRef<Types, Payload<Result>>;
  run(context: Context, input: z.output<Rule>): Promise<NoInfer<Result> | Outcome<NoInfer<Result>>>;
}

function refused(error: Refusal, input: Record<string, unknown>): Payload {
  const idOf = (field: string): string | undefined =>
    typeof input[field] === 'string' ? toId(input[field]) : undefined;
  return {
    error,
    orderId: idOf('orderId'),
    productId: idOf('productId'),
    shiftId: idOf('shiftId'),
    discrepancyId: idOf('discrepancyId'),
    paymentId: error.particulars.paymentId ?? idOf('paymentId'),
  };
}

export function mutation<Rule extends z.ZodObject, Result extends object>(
  name: string,
  definition: Definition<Rule, Result>,
): void {
  const { description, role, input: rule, payload, run } = definition;
  const type = inputType(`${name[0]?.toUpperCase()}${name.slice(1)}Input`, rule);

  async function resolve(sent: Record<string, unknown>, context: Context): Promise<object> {
    try {
      const input = parseInput(rule, sent);
      const approval = input.approval as Parameters<typeof approved>[2] | undefined;
      const acting = approval
        ? new Context(context.services, await approved(context.db, context.session, approval), context.address)
        : context;
      const done = await run(acting, input);
      if (!('refusal' in done)) return done;
      return { ...(done.refusal ? refused(done.refusal, sent) : done.result), orders: done.orders };
    } catch (error) {
      if (error instanceof Refusal) return refused(error, sent);
      throw error;
    }
  }

  builder.mutationField(name, (t) =>
    t.field({
      description,
      ...access(role),
      type: payload as ObjectRef<Types, object>,
      args: { input: t.arg({ type, required: true }) },
      resolve: (_, { input }, context) => resolve(input as unknown as Record<string, unknown>, context),
    }),
  );
}
