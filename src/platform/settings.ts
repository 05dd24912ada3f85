import { resolve } from 'node:path';
import { z } from 'zod';

/** A fault in how Chốt was set up or called. Its message is the whole story, so no stack is shown. */
export class SetupError extends Error {}

const ms = (seconds: number): z.ZodType<number> =>
  z.coerce
    .number()
    .positive()
    .max(30 * 86_400)
    .default(seconds)
    .transform((value) => Math.ceil(value * 1000));
const port = z.coerce.number().int().min(0).max(65_535);
const postgresUrl = z
  .string()
  .regex(/^postgres(ql)?:\/\//, 'must start with postgresql://')
  .refine(
    // An address of a Unix socket has no host.
    (url) => URL.canParse(url.replace('@/', '@socket/')) && !url.includes('#'),
    'is not a URL. In a password, write # as %23, / as %2F and ? as %3F',
  );

const environment = z
  .object({
    DATABASE_URL: postgresUrl.optional(),
    CHOT_DIRECT_DATABASE_URL: postgresUrl.optional(),
    HOST: z.string().default('127.0.0.1'),
    PORT: port.default(4000),
    CHOT_PUBLIC_URL: z.url({ protocol: /^https?$/ }).optional(),
    CHOT_ALLOWED_ORIGINS: z.string().default(''),
    CHOT_METRICS_HOST: z.string().default('127.0.0.1'),
    CHOT_METRICS_PORT: port.optional(),
    CHOT_LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
    CHOT_DATA_DIR: z.string().default('.chot'),
    CHOT_SECRET_KEY: z
      .string()
      .regex(/^[0-9a-f]{64}$/i, 'must be 32 bytes in hex, as `openssl rand -hex 32` prints them')
      .optional(),
    CHOT_HOLD_SECONDS: ms(600),
    // What VNPay's merchants customarily allow, and ZaloPay's default.
    CHOT_PAYMENT_EXPIRY_SECONDS: ms(900),
    // MoMo asks for no less.
    CHOT_CHARGE_TIMEOUT_SECONDS: ms(30),
    CHOT_LOOKUP_SECONDS: ms(5),
    // ZaloPay accepts a request for 15 minutes after the time that it carries.
    CHOT_NOT_FOUND_GRACE_SECONDS: ms(900),
  })
  .transform((env) => ({
    databaseUrl: env.DATABASE_URL,
    /** Set when `databaseUrl` is a transaction pooler. */
    directDatabaseUrl: env.CHOT_DIRECT_DATABASE_URL,
    host: env.HOST,
    port: env.PORT,
    publicUrl: env.CHOT_PUBLIC_URL?.replace(/\/+$/, ''),
    allowedOrigins: env.CHOT_ALLOWED_ORIGINS.split(/[\s,]+/).filter(Boolean),
    metricsHost: env.CHOT_METRICS_HOST,
    metricsPort: env.CHOT_METRICS_PORT,
    logLevel: env.CHOT_LOG_LEVEL,
    dataDir: resolve(env.CHOT_DATA_DIR),
    secretKey: env.CHOT_SECRET_KEY,
    holdMs: env.CHOT_HOLD_SECONDS,
    paymentExpiryMs: env.CHOT_PAYMENT_EXPIRY_SECONDS,
    chargeTimeoutMs: env.CHOT_CHARGE_TIMEOUT_SECONDS,
    lookupMs: env.CHOT_LOOKUP_SECONDS,
    notFoundGraceMs: env.CHOT_NOT_FOUND_GRACE_SECONDS,
  }));

export type Settings = z.output<typeof environment>;

export function readSettings(env: NodeJS.ProcessEnv): Settings {
  const { data, error } = environment.safeParse(Object.fromEntries(Object.entries(env).filter(([, value]) => value)));
  if (error) throw new SetupError(error.issues.map((issue) => `${issue.path.join('.')}: ${issue.message}`).join('\n'));
  return data;
}

export function localUrl(host: string, port: number): string {
  const reachable = host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host;
  return `http://${reachable.includes(':') ? `[${reachable}]` : reachable}:${port}`;
}

/** Where providers and customers' browsers reach this server. */
export function publicUrl(settings: Settings): string {
  return settings.publicUrl ?? localUrl(settings.host, settings.port);
}
