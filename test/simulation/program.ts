// The copy of the built program that a run uses, and the faults that can be put into it.
import { cpSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Each patch is a file, a pattern that must match there exactly once, and what replaces it. */
export const SABOTAGES = {
  // Without the row lock, the queue would still serialise an order within a process, and the history's primary key
  // would turn a race between processes into a retry. Both go too, so that updates really are lost.
  'no-order-lock': [
    ['dist/write/order-rows.js', /lock: \{ class: 'order', mode: 'UPDATE' \},/, ''],
    ['dist/write/queue.js', /this\.#taken\.has\(row\)/, 'false'],
    [
      'dist/write/order-rows.js',
      /inserter\('OrderEvent'\)/,
      "{ sql: (rows) => $&.sql(rows) + ' ON CONFLICT DO NOTHING' }",
    ],
  ],
  // A hold keeps its expiry while it is being paid, which a check constraint would refuse.
  'release-by-clock': [
    ['dist/orders/lifecycle.js', /('PAYING'\)), holdExpiresAt: null/, '$1'],
    ['dist/orders/lifecycle.js', /'COMPLETED'\), holdStatus,/, '$& holdExpiresAt: null,'],
    ['prisma/migrations/0002_guards/migration.sql', /"SaleOrder_only_held_expires"\s+CHECK \(/, '$&true OR '],
  ],
  'timeout-is-failure': [['dist/payments/settle.js', /unsure \? 'UNKNOWN'/, "unsure ? 'FAILED'"]],
  'no-idempotency': [['dist/write/idempotency.js', /if \(!command\.input\)/, 'if (true)']],
};

/** Returns the copy's entry point. A rebuild during the run cannot reach it. */
export function copyProgram(root, folder, sabotage?) {
  for (const part of ['package.json', 'prisma', 'dist'])
    cpSync(join(root, part), join(folder, part), { recursive: true });
  symlinkSync(realpathSync(join(root, 'node_modules')), join(folder, 'node_modules'));
  for (const [file, pattern, replacement] of SABOTAGES[sabotage] ?? []) {
    const source = readFileSync(join(folder, file), 'utf8');
    const matches = [...source.matchAll(new RegExp(pattern, 'g'))].length;
    if (matches !== 1) throw new Error(`${sabotage} no longer applies: ${pattern} matches ${matches} times in ${file}`);
    writeFileSync(join(folder, file), source.replace(pattern, replacement));
  }
  return join(folder, 'dist', 'cli', 'main.js');
}
