import { setFlagsFromString } from 'node:v8';
import type { Command } from 'commander';
import { installBinaries } from '../platform/postgres-binaries.ts';
import type { OpenApp } from '../server/open-app.ts';
import type { App } from '../write/app.ts';
import { withApp } from './command.ts';

async function serveUntilSignalled(app: App, opened: OpenApp): Promise<void> {
  // The API is most of the code, and no other command needs it.
  const { serve } = await import('../server/serve.ts');
  // Later signals are ignored too: npm passes on a Ctrl-C that the terminal has already sent.
  const signalled = new Promise((resolve) => process.on('SIGTERM', resolve).on('SIGINT', resolve));
  const running = await serve(opened);
  let cafe: { close(): Promise<void> } | undefined;
  try {
    if (!app.settings.databaseUrl) cafe = await (await import('./sandbox.ts')).openSandbox(app);
    app.log.info({ url: running.url, metricsUrl: running.metricsUrl }, 'ready');
    await signalled;
    app.log.info('stopping');
  } finally {
    await running.stop();
    await cafe?.close();
  }
}

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .description('migrate, then serve the API, the till and IPNs, and run the workers')
    .option(
      '--install-postgres',
      "if the private database needs PostgreSQL, install it with the machine's package manager",
    )
    .action(async (options: { installPostgres?: boolean }) => {
      if (options.installPostgres && !process.env.DATABASE_URL) await installBinaries();
      // On a large machine V8 lets the heap reach four times what is live, which for 10,000 sockets is 800 MB.
      setFlagsFromString('--heap-growing-percent=60');
      await withApp(serveUntilSignalled, { mayCreate: true });
    });
}
