import { Sessions } from '../access/sessions.ts';
import { Bus } from '../live/bus.ts';
import { joinCluster } from '../platform/cluster.ts';
import { type Connection, checkSession, connect, type PoolName } from '../platform/database.ts';
import { createLog } from '../platform/log.ts';
import { Metrics } from '../platform/metrics.ts';
import { migrate } from '../platform/migrate.ts';
import type { Settings } from '../platform/settings.ts';
import { Accounts } from '../providers/accounts.ts';
import type { App } from '../write/app.ts';
import { WriteQueue } from '../write/queue.ts';

export interface OpenApp {
  app: App;
  metrics: Metrics;
  /** For what a pooler cannot carry: LISTEN, migrations and dumps. */
  directUrl: string;
  /** Opens another pool, which `close` will also close. */
  connect(name: PoolName): Connection;
  close(): Promise<void>;
}

/** Connects to a migrated database, which is the private one unless the settings name another. */
export async function openApp(given: Settings): Promise<OpenApp> {
  const log = createLog(given.logLevel);
  const metrics = new Metrics();
  const cluster = given.databaseUrl ? undefined : await joinCluster(given.dataDir, log);
  const settings = { ...given, secretKey: given.secretKey ?? cluster?.secretKey };
  const url = (given.databaseUrl ?? cluster?.url) as string;
  const directUrl = (given.databaseUrl && given.directDatabaseUrl) || url;
  const pooled = directUrl !== url;

  const connections: Connection[] = [];
  const open = (name: PoolName): Connection => {
    const { db, pool } = connect({ url, pooled, name, log });
    metrics.gauge(
      `chot_pool_${name}_busy`,
      `Connections in use in the ${name} pool`,
      () => pool.totalCount - pool.idleCount,
    );
    metrics.gauge(`chot_pool_${name}_waiting`, `Queries waiting for the ${name} pool`, () => pool.waitingCount);
    connections.push({ db, pool });
    return { db, pool };
  };
  const { db, pool } = open('core');
  const bus = new Bus(db, log);
  const queue = new WriteQueue(open('writes').db, bus, log, metrics);
  const close = async (): Promise<void> => {
    await bus.close();
    await Promise.all(connections.map((connection) => connection.db.$disconnect().then(() => connection.pool.end())));
    await cluster?.leave();
  };

  try {
    await migrate(directUrl);
    if (pooled) await checkSession(pool);
  } catch (error) {
    await close();
    throw error;
  }
  const app: App = {
    settings,
    log,
    db,
    bus,
    sessions: new Sessions(db, bus),
    accounts: new Accounts(db, bus, settings),
    write: (actor, command) => queue.write(actor, command),
  };
  return { app, metrics, directUrl, connect: open, close };
}
