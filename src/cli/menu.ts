import { writeFileSync } from 'node:fs';
import type { Command } from 'commander';
import { exportMenu } from '../catalog/menu-export.ts';
import { importMenu } from '../catalog/menu-import.ts';
import {
  findStore,
  JSON_OPTION,
  languageOption,
  localeOf,
  type Output,
  print,
  progress,
  readText,
  STORE_OPTION,
  withApp,
} from './command.ts';

export function addMenuCommands(program: Command): void {
  const menu = program.command('menu').description("import and export a store's menu as CSV");
  menu
    .command('import <file>')
    .description('create and update products by SKU, all or nothing; "-" reads standard input')
    .requiredOption(...STORE_OPTION)
    .option('--dry-run', 'check and count, and change nothing')
    .option(...JSON_OPTION)
    .action(async (file: string, options: Output & { store: string; dryRun?: boolean }) => {
      const csv = await readText(file);
      return withApp(async (app) => {
        const onProgress = (done: number, all: number): void => progress(`Saving products: ${done} of ${all}`);
        progress(`Checking ${file}`);
        const result = await importMenu(
          app,
          await findStore(app, options.store),
          { csv, dryRun: options.dryRun },
          onProgress,
        );
        const problems = result.problems.map(({ row, column, text }) => ({ row, column, message: text.EN }));
        progress('');
        if (problems.length > 0) process.exitCode = 1;
        if (options.json) return print({ ...result, problems }, options);
        for (const { row, column, message } of problems) {
          const place = [row && `Row ${row}`, column && `column "${column}"`].filter(Boolean).join(', ');
          console.error(`${place ? `${place}: ` : ''}${message}`.replace(/\p{Cc}/gu, ' '));
        }
        if (problems.length > 0) return console.error('Nothing was imported.');
        if (result.ignoredColumns.length > 0)
          console.error(`Columns not read: ${JSON.stringify(result.ignoredColumns)}`);
        console.log(
          `${result.applied ? '' : 'Dry run: '}${result.created} created, ${result.updated} updated, ${result.unchanged} unchanged.`,
        );
      });
    });
  menu
    .command('export [file]')
    .description('write every product as `menu import` reads them, by default to standard output')
    .requiredOption(...STORE_OPTION)
    .addOption(languageOption())
    .action((file: string | undefined, options: { store: string; lang: string }) =>
      withApp(async (app) => {
        const csv = await exportMenu(app.db, (await findStore(app, options.store)).id, localeOf(options));
        if (file) writeFileSync(file, csv);
        else process.stdout.write(csv);
      }),
    );
}
