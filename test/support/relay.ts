import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** Stands between Chốt and PostgreSQL, and can break the line at the worst moment. */
export async function startRelay(databaseUrl) {
  const target = new URL(databaseUrl);
  const sockets = new Set();
  const relay = {
    /** The next COMMIT reaches the database, and its answer never comes back. */
    loseNextCommit: false,
    down: false,
    /** Takes what it is sent, and passes nothing on. */
    frozen: false,
    cut() {
      for (const socket of sockets) socket.destroy();
    },
  };
  const server = createServer((near) => {
    if (relay.down) return near.destroy();
    const far = connect(Number(target.port || 5432), target.hostname);
    let doomed = false;
    for (const socket of [near, far]) {
      sockets.add(socket.setNoDelay());
      socket.on('error', () => {});
      socket.on('close', () => {
        sockets.delete(socket);
        near.destroy();
        far.destroy();
      });
    }
    near.on('data', (bytes) => {
      if (relay.loseNextCommit && bytes.includes('COMMIT')) [doomed, relay.loseNextCommit] = [true, false];
      if (!relay.frozen) far.write(bytes);
    });
    far.on('data', (bytes) => (doomed ? near.destroy() : near.write(bytes)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(relay, {
    url: Object.assign(new URL(databaseUrl), { host: `127.0.0.1:${server.address().port}` }).href,
    close() {
      server.close();
      relay.cut();
    },
  });
}
