import { TRADING } from './operations.ts';

const EXAMPLES = 3;
const EXAMPLE_CHARACTERS = 600;

function table(rows) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => String(row[column]).length)));
  const cell = (value, column) => String(value)[column ? 'padStart' : 'padEnd'](widths[column]);
  return rows.map((row) => row.map(cell).join('  ')).join('\n');
}

/** One line that rewrites itself in a terminal, and a line now and then elsewhere. Returns the way to stop it. */
export function showProgress(run) {
  const { stderr } = process;
  const show = (line) => stderr.write(stderr.isTTY ? `\r\x1b[K${line}` : line && `${line}\n`);
  const timer = setInterval(
    () => show(`${Math.round(process.uptime())} s: ${run.progress()}`),
    stderr.isTTY ? 250 : 5000,
  );
  return () => {
    clearInterval(timer);
    show('');
  };
}

export function report({ counts, told }, checks) {
  const listed = (pairs) => pairs.map((pair) => pair.join(' ')).join(', ') || 'none';
  const examples = checks.flatMap(({ name, differences }) => {
    const shown = differences.slice(0, EXAMPLES).map((difference) => `  ${difference.slice(0, EXAMPLE_CHARACTERS)}`);
    return shown.length > 0 ? [name, ...shown].join('\n') : [];
  });
  const rows = checks.map(({ name, compared, differences }) => [name, compared, differences.length]);
  return [
    ...(counts.size > 0 ? [table([['What happened', 'Times'], ...[...counts].sort()])] : []),
    `Accepted: ${listed([...told.accepted].filter(([name]) => name in TRADING).sort())}`,
    `Refused: ${listed([...told.refused].sort())}`,
    table([['Check', 'Compared', 'Differences'], ...rows]),
    ...examples,
  ].join('\n\n');
}
