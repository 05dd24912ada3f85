import { type Logger, pino } from 'pino';
import { sqlState } from './database-errors.ts';

export type Log = Logger;

/** JSON lines on standard error, which leaves standard output to a command's result. */
export function createLog(level: string): Log {
  // Only these parts of an error: its other fields can hold whole rows and requests.
  const err = (error: Error): object => ({
    type: error.name,
    message: error.message,
    sqlState: sqlState(error),
    stack: error.stack,
  });
  return pino({ level, serializers: { err }, timestamp: pino.stdTimeFunctions.isoTime }, process.stderr);
}
