interface DriverFailure {
  code?: string;
  severity?: string;
  cause?: { originalCode?: string; kind?: string };
  meta?: { driverAdapterError?: DriverFailure };
}

function driverCause(error: unknown): DriverFailure['cause'] {
  const failure = error as DriverFailure | undefined;
  return (failure?.meta?.driverAdapterError ?? failure)?.cause;
}

/** PostgreSQL's own code for an error, whether it came through Prisma or straight from the driver. */
export function sqlState(error: unknown): string | undefined {
  const failure = error as DriverFailure | undefined;
  return driverCause(error)?.originalCode ?? (failure?.severity ? failure.code : undefined);
}

export const UNIQUE_VIOLATION = '23505';

export function isLockTimeout(error: unknown): boolean {
  return sqlState(error) === '55P03';
}

/** Another transaction was in the way, and ours was rolled back: a lock timeout, a deadlock or a lost race. */
export function isContention(error: unknown): boolean {
  return isLockTimeout(error) || ['40P01', '40001', UNIQUE_VIOLATION].includes(sqlState(error) ?? '');
}

const LOST_KINDS = ['DatabaseNotReachable', 'ConnectionClosed', 'SocketTimeout', 'TooManyConnections'];
// Prisma's "transaction could not start or has expired", and the socket's own errors.
const LOST_CODES = ['P2028', 'ECONNREFUSED', 'ECONNRESET', 'EPIPE', 'ETIMEDOUT', 'EAI_AGAIN'];
// node-postgres gives these no code.
const LOST_MESSAGES = /Connection terminated|not queryable|timeout exceeded when trying to connect|Query read timeout/;

/** The database is down, restarting or out of connections. */
export function isUnavailable(error: unknown): boolean {
  return (
    /^(08|57P|53300|25P03)/.test(sqlState(error) ?? '') ||
    LOST_KINDS.includes(driverCause(error)?.kind ?? '') ||
    LOST_CODES.includes((error as DriverFailure | undefined)?.code ?? '') ||
    (error instanceof Error && LOST_MESSAGES.test(error.message))
  );
}
