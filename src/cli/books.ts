import type { Command } from 'commander';
import { parseInput } from '../model/input.ts';
import { UNIT } from '../model/money.ts';
import type { Store } from '../model/store.ts';
import { reconcile } from '../payments/reconcile.ts';
import { readStatement, type StatementColumns } from '../payments/statement.ts';
import { toCsv } from '../platform/csv.ts';
import { audit } from '../reports/audit.ts';
import { periodInput, salesReport } from '../reports/sales.ts';
import { salesTable } from '../reports/sales-table.ts';
import {
  findAccount,
  findStore,
  JSON_OPTION,
  languageOption,
  localeOf,
  type Output,
  print,
  printRows,
  progress,
  readText,
  withApp,
} from './command.ts';

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function addBookCommands(program: Command): void {
  program
    .command('audit')
    .description('check the stored orders, stock and money against each other; exits 1 and names the rows at fault')
    .option(...JSON_OPTION)
    .action((options: Output) =>
      withApp(async ({ db }) => {
        const breaches = await audit(db, (done, all) => progress(`Check ${done + 1} of ${all}`));
        progress('');
        if (breaches.length > 0) process.exitCode = 1;
        if (options.json) return print(breaches, options);
        for (const { promise, rule, count, ids } of breaches) {
          console.log(
            `Promise ${promise} is broken in ${count} rows: ${rule}.\n${ids.map((id) => `  ${id}`).join('\n')}`,
          );
        }
        if (breaches.length === 0) console.log('The audit is clean.');
      }),
    );

  program
    .command('report')
    .description('sales for a business day or a range; several stores are summed')
    .requiredOption('--store <id>', 'repeat it for each store of a chain', collect)
    .option('--from <day>', 'as 2027-01-31; by default today')
    .option('--to <day>', 'the last day, included; by default the first')
    .option('--csv', 'print CSV for a spreadsheet')
    .addOption(languageOption())
    .option(...JSON_OPTION)
    .action((options: Output & { store: string[]; csv?: boolean; lang: string }) =>
      withApp(async (app) => {
        const stores = (await Promise.all(options.store.map((id) => findStore(app, id)))) as [Store];
        progress('Reading the books');
        const report = await salesReport(app.db, stores, parseInput(periodInput, options));
        progress('');
        const table = salesTable(report, localeOf(options));
        if (options.csv) return void process.stdout.write(toCsv(table));
        if (!options.json) return printRows(table);
        const vat = report.vat.map(({ rate, ...amounts }) => ({ percent: rate / 100, ...amounts }));
        print(
          { ...report, vat, products: report.products.map((row) => ({ ...row, quantity: row.quantity / UNIT })) },
          options,
        );
      }),
    );

  program
    .command('reconcile <file>')
    .description(
      "compare a provider's CSV statement with our payments, and record each difference once; exits 2 if there are any",
    )
    .requiredOption('--account <id>', 'the account; `chot provider list` shows them')
    .option('--ref-column <header>', 'the column with our reference')
    .option('--amount-column <header>', 'the column with the amount, before fees')
    .option('--fee-column <header>', 'the column with the fee')
    .option('--status-column <header>', 'the column that says whether a row was paid')
    .option('--paid-status <text>', 'a status that means paid; may be repeated', collect)
    .option('--from <day>', 'the first day covered, as 2027-01-31; by default that of the earliest match')
    .option('--to <day>', 'the last day covered')
    .option(...JSON_OPTION)
    .action(async (file: string, options: Output & StatementColumns & { account: string }) => {
      const period = parseInput(periodInput, options);
      progress(`Reading ${file}`);
      const statement = readStatement(await readText(file), options);
      return withApp(async (app) => {
        progress(`Comparing ${statement.lines.size} payments`);
        const result = await reconcile(app, await findAccount(app, options.account), statement, period);
        const { from, to, matched, skipped, differences } = result;
        if (differences.length > 0) process.exitCode = 2;
        if (options.json) return print(result, options);
        if (differences.length > 0) print(differences, options);
        progress('');
        const fresh = differences.filter(({ isNew }) => isNew).length;
        console.log(
          `${matched} matched, ${differences.length} differ (${fresh} new), ${skipped} rows were not this store's payments.`,
        );
        console.log(
          from
            ? `Covers ${from} to ${to}.`
            : 'Its days cannot be told from the payments that it names, so give --from to find what it lacks.',
        );
      });
    });
}
