#!/usr/bin/env node
import { Command } from 'commander';
import { Refusal } from '../model/refusal.ts';
import { packageVersion } from '../platform/package.ts';
import { SetupError } from '../platform/settings.ts';
import { SheetError } from '../platform/sheet.ts';
import { addBackupCommands } from './backup.ts';
import { addBookCommands } from './books.ts';
import { addMenuCommands } from './menu.ts';
import { addProviderCommands } from './providers.ts';
import { addServeCommand } from './serve.ts';
import { addStoreCommands } from './stores.ts';
import { addWebhookCommands } from './webhooks.ts';

const program = new Command('chot')
  .description("Chốt, the order and payment server behind a shop's tablets.")
  .version(packageVersion)
  .showHelpAfterError('Add --help to see the options.')
  .addHelpText(
    'after',
    '\nWithout DATABASE_URL, commands use the private database in CHOT_DATA_DIR (by default ./.chot).',
  );

addServeCommand(program);
addStoreCommands(program);
addProviderCommands(program);
addMenuCommands(program);
addBookCommands(program);
addWebhookCommands(program);
addBackupCommands(program);

try {
  await program.parseAsync();
} catch (error) {
  const { message, syscall } = error as NodeJS.ErrnoException;
  // The system's own refusals, such as of a missing folder, name their cause and their path.
  const expected = syscall || [SetupError, Refusal, SheetError].some((kind) => error instanceof kind);
  console.error(expected ? `chot: ${message}` : error);
  process.exitCode = 1;
}
