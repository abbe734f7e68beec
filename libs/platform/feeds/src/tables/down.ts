import type { ReadSettings } from '@leadline/domain';
import { columnLetter, isBlankRow, cellText, type Cell, type Row } from '../cells/cell';
import { isSpelledDate, readDate } from '../cells/dates';
import { isMissing, isNumber, isWords } from '../cells/numbers';
import {
  namesAttribute,
  namesDate,
  namesInstrument,
  namesPlainValue,
  namesQuoteField,
  namesRelease,
  namesReleaseEnd,
  namesSummary,
} from '../cells/vocabulary';
import { MAX_HEADER_ROWS, readHeader } from './headers';
import type { Plan } from './plan';
import { assignRoles, classify } from './roles';

/** Whether a cell has the digits of a date, and too few letters to be a sentence. */
export function looksLikeBrokenDate(cell: Cell | undefined): boolean {
  const text = cellText(cell);
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  return (
    count(/\d/g) >= 2 && count(/\p{L}/gu) <= (/^\d/.test(text) ? 12 : 5) && !namesSummary(text) && !/^[#©]/.test(text)
  );
}

interface DateColumn {
  index: number;
  headed: boolean;
}

function statedDateColumn(row: Row, above: Row[], reference: string): DateColumn | undefined {
  const isHeader = (cell: Cell | undefined): boolean => cellText(cell).toLowerCase() === reference.toLowerCase();
  const byHeader = above.map((header) => header.findIndex(isHeader)).findLast((index) => index >= 0);
  const index = byHeader ?? row.findIndex((_, at) => columnLetter(at) === reference);
  return readDate(row[index], true) ? { index, headed: true } : undefined;
}

/** The likeliest column of periods, if this row is the first of a table. */
function findDateColumn(row: Row, above: Row[], next: Row): DateColumn | undefined {
  const ranked = Array.from(row).flatMap((cell, index) => {
    if (!readDate(cell, true)) return [];
    const headers = above.map((header) => header[index]);
    const headed = headers.some(namesDate);
    const date = readDate(cell, headed);
    if (!date) return [];
    const label = headers.findLast((header) => cellText(header) !== '');
    const secondary = namesRelease(label) || namesReleaseEnd(label) || namesAttribute(label);
    if (secondary) return [{ index, headed, rank: 4 }];
    if (headed) return [{ index, headed, rank: date.bare ? (date.precision === 'annual' ? 2 : 1) : 0 }];
    if (!date.bare) return [{ index, headed, rank: 3 }];
    return row.slice(0, index).some(isNumber) || next.some(isSpelledDate) ? [] : [{ index, headed, rank: 5 }];
  });
  return ranked.sort((a, b) => a.rank - b.rank).at(0);
}

/** The rows from `at` that have a date in the column, up to the first other row with anything in it. */
function datedRun(rows: Row[], at: number, { index, headed }: DateColumn): Row[] {
  const run: Row[] = [];
  const limit = Math.max(20, 20_000 / rows[at].length);
  for (const row of rows.slice(at)) {
    if (run.length >= limit) break;
    if (readDate(row[index], headed)) run.push(row);
    else if (!isBlankRow(row)) break;
  }
  return run;
}

/** A row above the first good one may be data with a bad date. It must be refused, not taken for a header. */
function firstDataRow(rows: Row[], at: number, date: number, numeric: number[]): number {
  const isData = (above: number): boolean => {
    const row = rows[above];
    if (numeric.some((index) => isWords(row[index])) || !numeric.some((index) => isNumber(row[index]))) return false;
    return looksLikeBrokenDate(row[date]) || (isMissing(row[date]) && above > 0 && namesDate(rows[above - 1][date]));
  };
  let start = at;
  while (start > 0 && isData(start - 1)) start--;
  return start;
}

/** Tries the row at `at` as the first of a table whose periods run down. `header` is the stated header's position. */
export function planDown(rows: Row[], at: number, settings: ReadSettings, header?: number): Plan | undefined {
  const above = rows.slice(Math.max(0, at - MAX_HEADER_ROWS), at).filter((row) => row.length > 1);
  const date =
    settings.dateColumn === undefined
      ? findDateColumn(rows[at], above, rows[at + 1] ?? [])
      : statedDateColumn(rows[at], above, settings.dateColumn);
  if (!date) return undefined;
  // This row continues a run of dates whose first row has been tried already.
  if (header === undefined && isSpelledDate(above.findLast((row) => !isBlankRow(row))?.[date.index])) return undefined;
  const sample = datedRun(rows, at, date);
  const width = Math.max(...sample.map((row) => row.length));
  const kinds = Array.from({ length: width }, (_, index) => (index === date.index ? 'date' : classify(sample, index)));
  const indexesOf = (kind: string): number[] => kinds.flatMap((other, index) => (other === kind ? [index] : []));
  const numeric = indexesOf('number');
  const headed = above.slice(-3).some((row) => namesDate(row[date.index]) && !row.some(isSpelledDate));
  if (numeric.length === 0 && !headed) return undefined;
  const underHeader = at > 0 && numeric.every((index) => isWords(rows[at - 1][index]));
  const alone = rows.filter((row) => !isBlankRow(row)).length === 1;
  if (sample.length === 1 && !headed && !underHeader && !alone && header === undefined) return undefined;
  const start = firstDataRow(rows, at, date.index, numeric);
  const valued = numeric.length > 0 ? numeric : [...indexesOf('empty'), ...indexesOf('text')];
  const { names, ...found } = readHeader(rows, start, date.index, valued, header);
  const columns = Array.from({ length: Math.max(width, names.length) }, (_, index) => ({
    index,
    name: names[index] ?? '',
  }));
  const roles = assignRoles({
    columns,
    kinds,
    sample,
    date: columns[date.index],
    settings,
    isLong: names.some(namesPlainValue),
  });
  // A terminal's export names its instrument among the title rows, and heads its values only with the field.
  const instrument = above.findLast(
    (row) => namesInstrument(row[0]) && row.filter((cell) => cellText(cell)).length === 2,
  );
  if (instrument && valued.every((index) => namesQuoteField(names[index])))
    roles.blocks[0].subject ??= cellText(instrument[1]);
  return { ...roles, headerRows: found.rows, width: found.width, start };
}
