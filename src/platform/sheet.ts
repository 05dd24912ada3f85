// Reads CSV as people save it: any usual separator, a title above the header, empty rows, headers in any spelling.
import { CsvError, parse } from 'csv-parse/sync';
import { fold, type Message } from '../model/text.ts';
import { unguarded } from './csv.ts';
import { isCutInTwo, isPlainMoney } from './sheet-money.ts';

export interface Problem {
  /** As the spreadsheet numbers its rows. */
  row: number | null;
  column: string | null;
  text: Message;
}

export class SheetError extends Error {
  readonly problem: Problem;

  constructor(english: string, vietnamese: string, row: number | null = null) {
    super(row === null ? english : `Row ${row}: ${english}`);
    this.problem = { row, column: null, text: { EN: english, VI: vietnamese } };
  }
}

export interface Sheet<Column extends string> {
  /** Each column that was found, as the file spells it. */
  headers: Partial<Record<Column, string>>;
  ignored: string[];
  rows: { row: number; cells: Partial<Record<Column, string>> }[];
  /** Rows whose columns cannot be trusted. */
  problems: Problem[];
}

const HEADER_WITHIN_ROWS = 50;

/** "Giá bán (VNĐ) *" is "gia ban". */
function spelling(header: string): string {
  return fold(header.replace(/\(.*?\)/g, '')).replace(/[^a-z0-9]+/g, '');
}

function records(text: string, delimiter: string, to?: number): string[][] {
  const lineEnds = ['\r\n', '\n', '\r'];
  return parse(text, {
    delimiter,
    to,
    bom: true,
    relax_column_count: true,
    relax_quotes: true,
    ltrim: delimiter !== '\t',
    record_delimiter: lineEnds,
  });
}

interface Layout<Column extends string> {
  /** The headers that each column may go by. */
  names: Record<Column, readonly string[]>;
  required: readonly NoInfer<Column>[];
  /** The required column that is in đồng. */
  money: NoInfer<Column>;
  rowsMax: number;
}

/** Why a row's columns cannot be trusted, if they cannot. */
function misshapen(record: string[], width: number, moneyAt: number, delimiter: string): Message | undefined {
  if (record.slice(width).some((cell) => cell.trim())) {
    return {
      EN: `It has more cells than the header. Put quotes around a value that holds "${delimiter}".`,
      VI: `Dòng này có nhiều ô hơn dòng tiêu đề. Hãy đặt giá trị có dấu "${delimiter}" trong ngoặc kép.`,
    };
  }
  const [cell, next] = record.slice(moneyAt);
  if (delimiter !== ',' || !isCutInTwo(cell, next)) return undefined;
  return {
    EN: `${cell},${next} could be one amount or two cells. Write ${cell}.${next} for one, or ${cell} đ for two.`,
    VI: `${cell},${next} có thể là một số tiền hoặc hai ô. Hãy ghi ${cell}.${next} hoặc ${cell} đ.`,
  };
}

export function readSheet<Column extends string>(text: string, layout: Layout<Column>): Sheet<Column> {
  const { names, required, money, rowsMax } = layout;
  // What a browser leaves of bytes that it could not decode.
  if (text.includes('\uFFFD')) {
    throw new SheetError(
      'The file is not UTF-8 text. In Excel, save it as "CSV UTF-8".',
      'Tệp không phải UTF-8. Trong Excel, hãy lưu dưới dạng "CSV UTF-8".',
    );
  }
  const entries = Object.entries(names) as [Column, string[]][];
  const byName = new Map(entries.flatMap(([column, list]) => list.map((name) => [spelling(name), column])));
  const columnsOf = (record: string[]): (Column | undefined)[] => record.map((cell) => byName.get(spelling(cell)));
  const missingIn = (record: string[]): Column[] => required.filter((column) => !columnsOf(record).includes(column));

  const candidates = [',', ';', '\t'].flatMap((delimiter) =>
    readOrEmpty(text, delimiter).map((record, index) => ({ delimiter, index, record, missing: missingIn(record) })),
  );
  const [header] = candidates.sort((a, b) => a.missing.length - b.missing.length);
  if (!header || header.missing.length > 0) {
    const wanted = (header?.missing ?? required).map((column) =>
      names[column]
        .slice(0, 2)
        .map((name) => `"${name}"`)
        .join(' / '),
    );
    throw new SheetError(
      `The header has no column ${wanted.join(', and none ')}.`,
      `Không tìm thấy cột ${wanted.join(', ')}.`,
    );
  }

  const columns = columnsOf(header.record);
  const sheet: Sheet<Column> = { headers: {}, ignored: [], rows: [], problems: [] };
  header.record.forEach((cell, index) => {
    const column = columns[index];
    const twin = column && sheet.headers[column];
    if (twin) {
      throw new SheetError(
        `"${twin}" and "${cell}" are the same column. Remove one.`,
        `"${twin}" và "${cell}" là cùng một cột.`,
        header.index + 1,
      );
    }
    if (column) sheet.headers[column] = cell.trim();
    else if (cell.trim()) sheet.ignored.push(cell.trim());
  });

  const moneyAt = columns.indexOf(money);
  const moneyHeader = sheet.headers[money] as string;
  if (!isPlainMoney(moneyHeader)) {
    throw new SheetError(
      `"${moneyHeader}" may be in another unit, or another figure. Name the right column "${names[money][0]}", in whole đồng.`,
      `"${moneyHeader}" có thể theo đơn vị khác hoặc là số liệu khác. Hãy đặt tên cột đúng là "${names[money][0]}" và ghi bằng đồng.`,
      header.index + 1,
    );
  }

  const width = header.record.findLastIndex((cell) => cell.trim()) + 1;
  readAll(text, header.delimiter).forEach((record, index) => {
    if (index <= header.index || record.every((cell) => !cell.trim())) return;
    const row = index + 1;
    if (sheet.rows.length === rowsMax)
      throw new SheetError(`A file has at most ${rowsMax} rows.`, `Tệp có tối đa ${rowsMax} dòng.`);
    const fault = misshapen(record, width, moneyAt, header.delimiter);
    const cells = columns.flatMap((column, at) => (column ? [[column, unguarded((record[at] ?? '').trim())]] : []));
    if (fault) sheet.problems.push({ row, column: null, text: fault });
    else sheet.rows.push({ row, cells: Object.fromEntries(cells) });
  });
  return sheet;
}

/** The rows that may be the header. With the wrong separator, quotes need not make sense. */
function readOrEmpty(text: string, delimiter: string): string[][] {
  try {
    return records(text, delimiter, HEADER_WITHIN_ROWS);
  } catch (error) {
    const sound = Number((error as CsvError).records);
    return sound > 0 ? records(text, delimiter, sound) : [];
  }
}

function readAll(text: string, delimiter: string): string[][] {
  try {
    return records(text, delimiter);
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new SheetError('A quotation mark is not closed.', 'Thiếu dấu ngoặc kép đóng.', Number(error.records) + 1);
  }
}
