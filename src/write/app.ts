import type { Sessions } from '../access/sessions.ts';
import type { Bus } from '../live/bus.ts';
import type { Actor } from '../model/store.ts';
import type { Database } from '../platform/database.ts';
import type { Log } from '../platform/log.ts';
import type { Settings } from '../platform/settings.ts';
import type { Accounts } from '../providers/accounts.ts';
import type { Command, Outcome } from './command.ts';

/** What a use case can reach. */
export interface App {
  settings: Settings;
  log: Log;
  /** For reads, and for writes that touch no order, stock or money. */
  db: Database;
  bus: Bus;
  sessions: Sessions;
  accounts: Accounts;
  write<Result>(actor: Actor, command: Command<Result>): Promise<Outcome<Result>>;
}
