import { stringify } from 'csv-stringify/sync';

export type Cell = string | number | null;

/** Excel needs the byte order mark to read Vietnamese, and would run text that starts like a formula. */
export function toCsv(rows: Cell[][]): string {
  const kept = rows.map((row) =>
    row.map((cell) => (typeof cell === 'string' && /^[=+\-@\t\r']/.test(cell) ? `'${cell}` : cell)),
  );
  return stringify(kept, { bom: true, record_delimiter: 'windows', quoted_match: /[;\t\r\n]/ });
}

/** Undoes the guard that `toCsv` puts before such text. */
export function unguarded(cell: string): string {
  return cell.replace(/^'(?=[=+\-@\t\r'])/, '');
}
