import type { Bus } from '../live/bus.ts';
import { type Actor, covers, type Role, type Store, type Who } from '../model/store.ts';
import type { Database } from '../platform/database.ts';
import { Recent } from '../platform/recent.ts';
import { digest } from '../platform/secrets.ts';

export const ACCESS_TOPIC = 'access';

/** A device, and whoever is signed in on it. `role` is the lower of their two. */
export interface Session extends Actor {
  by: Who;
  deviceRole: Role;
}

/** Tells every instance that a store's settings, devices, staff or accounts have changed. */
export function announceAccess(bus: Bus, storeId: string): Promise<void> {
  bus.publish(ACCESS_TOPIC, { id: storeId, storeId, version: 0 });
  return bus.flush();
}

const TOKEN = /^Bearer +(chot_[\w-]{43})$/i;
/** Covers a revocation's late commit, and clocks that differ. */
const REVOKED_OVERLAP_MS = 60_000;

export class Sessions {
  readonly #db: Database;
  readonly #stores = new Recent((id) => this.#readStore(id));
  readonly #byToken = new Recent((token) => this.#readSession(token));
  readonly #whenRevoked = new Map<string, Set<() => void>>();
  #checkedAt = Date.now();

  constructor(db: Database, bus: Bus) {
    this.#db = db;
    const changed = (): Promise<void> => {
      this.#stores.clear();
      this.#byToken.clear();
      return this.#endRevoked();
    };
    // If the check fails here, the sweep repeats it.
    bus.on(ACCESS_TOPIC, {
      take: () => void changed().catch(() => {}),
      hear: changed,
      sweep: () => this.#endRevoked(),
    });
  }

  async authenticate(authorization: unknown): Promise<Session | null> {
    const token = typeof authorization === 'string' ? TOKEN.exec(authorization)?.[1] : undefined;
    return token ? this.#byToken.get(token) : null;
  }

  /** For what no device does: a provider's news, a worker, the command line. */
  async system(storeId: string): Promise<Actor> {
    return { store: await this.#stores.get(storeId), role: 'MANAGER', by: null };
  }

  /** Calls `end` once the device is revoked, here or anywhere. Returns a way to stop listening. */
  onRevoked(deviceId: string, end: () => void): () => void {
    const listeners = this.#whenRevoked.get(deviceId) ?? new Set();
    this.#whenRevoked.set(deviceId, listeners.add(end));
    return () => {
      if (listeners.delete(end) && listeners.size === 0) this.#whenRevoked.delete(deviceId);
    };
  }

  async #endRevoked(): Promise<void> {
    const now = Date.now();
    if (this.#whenRevoked.size > 0) {
      const where = { revokedAt: { gte: new Date(this.#checkedAt - REVOKED_OVERLAP_MS) } };
      for (const { id } of await this.#db.device.findMany({ where, select: { id: true } })) {
        for (const end of this.#whenRevoked.get(id) ?? []) end();
      }
    }
    this.#checkedAt = now;
  }

  async #readStore(id: string): Promise<Store> {
    const { staff, ...store } = await this.#db.store.findUniqueOrThrow({
      where: { id },
      include: { staff: { where: { active: true }, select: { id: true }, take: 1 } },
    });
    return { ...store, hasStaff: staff.length > 0 };
  }

  async #readSession(token: string): Promise<Session | null> {
    const device = await this.#db.device.findUnique({ where: { tokenHash: digest(token) }, include: { staff: true } });
    if (!device || device.revokedAt) return null;
    const staff = device.staff?.active ? device.staff : undefined;
    return {
      store: await this.#stores.get(device.storeId),
      role: staff && covers(device.role, staff.role) ? staff.role : device.role,
      deviceRole: device.role,
      by: { deviceId: device.id, device: device.name, staffId: staff?.id, staff: staff?.name },
    };
  }
}
