import { isBlankRow, cleanName, cellText, type Row } from '../cells/cell';
import { readDate } from '../cells/dates';
import { isNumber, isWords } from '../cells/numbers';
import {
  namesAnnotation,
  namesDate,
  namesPlainValue,
  namesQuoteField,
  namesRelease,
  namesSeriesId,
} from '../cells/vocabulary';

export const MAX_HEADER_ROWS = 20;

export interface Header {
  /** The rows that gave the names. */
  rows: number[];
  names: string[];
  width?: number;
}

const isDay = (cell: Row[number]): boolean => isWords(cell) && readDate(cell)?.precision === 'daily';

/** The run of rows above the data that have something over its numbers, top first. */
function candidatesAbove(rows: Row[], start: number, date: number, numeric: number[]): number[] {
  const found: number[] = [];
  const describes = (at: number): boolean => namesAnnotation(rows[at][date]);
  const isDatedFact = (at: number): boolean => {
    const label = rows[at][date];
    const headsDays = cellText(label) === '' || (namesDate(label) && !namesRelease(label));
    return !describes(at) && !headsDays && numeric.some((index) => isDay(rows[at][index]));
  };
  for (let at = start - 1; at >= Math.max(0, start - MAX_HEADER_ROWS); at--) {
    const row = rows[at];
    if (numeric.some((index) => cellText(row[index]) !== '')) found.unshift(at);
    // A list of facts about the series may have gaps, and the names are then further up.
    else if (found.some(isDatedFact) || (found.every(describes) && !isBlankRow(row))) continue;
    else if (found.length > 0 && (isBlankRow(row) || !namesDate(row[date]))) break;
  }
  return found;
}

/** The rows of metadata that give a day for each series, such as when it was published. Such a row names nothing. */
function datedRemarks(rows: Row[], candidates: number[], date: number, numeric: number[]): number[] {
  const tellsApart = (row: Row): boolean =>
    numeric.every((index) => !isDay(row[index])) &&
    new Set(numeric.map((index) => cellText(row[index])).filter(Boolean)).size >= Math.ceil(numeric.length / 2) &&
    numeric.some((index) => isWords(row[index]));
  if (!candidates.some((at) => !namesAnnotation(rows[at][date]) && tellsApart(rows[at]))) return [];
  return candidates.filter((at) => {
    const label = rows[at][date];
    if (cellText(label) === '' || namesAnnotation(label)) return false;
    // Vintages and contracts are headed by days too, beside the header of the periods.
    if (at === candidates.at(-1) && namesDate(label) && !namesRelease(label)) return false;
    return numeric.every((index) => cellText(rows[at][index]) === '' || isDay(rows[at][index]));
  });
}

/** `inMetadata` says that the rows are a list of facts about each series, which begins with its name. */
function choosePrimary(
  rows: Row[],
  candidates: number[],
  date: number,
  numeric: number[],
  inMetadata: boolean,
): number | undefined {
  // "Start date" heads a column of dates when names follow it, and is a remark when a date does.
  const namesColumns = (at: number): boolean =>
    namesDate(rows[at][date]) && numeric.some((index) => isWords(rows[at][index]) && !readDate(rows[at][index]));
  const describes = (at: number): boolean => namesAnnotation(rows[at][date]) && !namesColumns(at);
  const naming = candidates.filter((at) => !describes(at));
  const worded = naming.filter((at) => numeric.some((index) => isWords(rows[at][index])));
  const fills = (at: number): number => numeric.filter((index) => cellText(rows[at][index]) !== '').length;
  const fullest = Math.max(...worded.map(fills));
  return (
    naming.findLast((at) => namesSeriesId(rows[at][date]) && at !== candidates[0] && fills(at) === numeric.length) ??
    naming.findLast((at) => namesDate(rows[at][date])) ??
    worded.findLast((at) => !inMetadata && fills(at) === fullest && cellText(rows[at][date]) !== '') ??
    worded.find((at) => fills(at) === fullest) ??
    naming.pop() ??
    candidates.findLast((at) => !numeric.every((index) => isNumber(rows[at][index])))
  );
}

/** A header that spans several columns is written once, over the first. */
function spread(row: Row, width: number, date: number): string[] {
  let last = '';
  return Array.from({ length: width }, (_, index) => {
    const text = cleanName(row[index]);
    if (text !== '' && !(index === date && (namesDate(text) || namesSeriesId(text)))) last = text;
    return last;
  });
}

/** Adds other header rows to the names, as far as it takes to tell the columns apart. Returns the rows used. */
function qualify(
  names: string[],
  rows: Row[],
  others: number[],
  primary: number,
  date: number,
  numeric: number[],
): number[] {
  const distinct = (list: string[]): number => new Set(numeric.map((index) => list[index]).filter(Boolean)).size;
  const spanning = spread(rows[primary], names.length, date);
  return others
    .sort((a, b) => Math.abs(a - primary) - Math.abs(b - primary))
    .filter((at) => {
      const above = spread(rows[at], names.length, date);
      const joined = names.map((name, index) =>
        (at < primary ? `${above[index]} ${name}` : `${name || spanning[index]} ${cleanName(rows[at][index])}`).trim(),
      );
      const vague = numeric.every((index) => namesQuoteField(names[index]) || namesPlainValue(names[index]));
      const identifies = (at < primary && cellText(rows[at][date]) === '') || namesSeriesId(rows[at][date]);
      const overUnits = identifies && at === primary - 1 && numeric.every((index) => isWords(rows[at][index]));
      if (distinct(joined) <= distinct(names) && !(vague && identifies) && !overUnits) return false;
      for (const index of numeric) names[index] = joined[index];
      return true;
    });
}

/** Names the columns from the rows above `start`. `numeric` are the columns that hold values. */
export function readHeader(rows: Row[], start: number, date: number, numeric: number[], stated?: number): Header {
  const above = stated === undefined ? candidatesAbove(rows, start, date, numeric) : [];
  const remarks = datedRemarks(rows, above, date, numeric);
  const candidates = above.filter((at) => !remarks.includes(at));
  const primary = stated ?? choosePrimary(rows, candidates, date, numeric, remarks.length > 0);
  if (primary === undefined || primary < 0) return { rows: [], names: [] };
  const width = Math.max(...rows.slice(primary, start).map((row) => row.length));
  const names = Array.from(
    { length: Math.max(width, rows[start].length, ...numeric.map((index) => index + 1)) },
    (_, index) => cleanName(rows[primary][index]),
  );
  // Side by side, each instrument may be written over its dates and not over its values.
  const banner = above[0] > 0 && rows[above[0] - 1].filter((cell) => cellText(cell)).length > 1 ? [above[0] - 1] : [];
  const others = [...banner, ...candidates].filter((at) => at !== primary && !namesAnnotation(rows[at][date]));
  const used = [primary, ...qualify(names, rows, others, primary, date, numeric)];
  // The date column's own header is often on the last row, below the names.
  const dateRow = primary + rows.slice(primary, start).findLastIndex((row) => namesDate(row[date]));
  if (dateRow >= primary) {
    names[date] = cleanName(rows[dateRow][date]);
    used.push(dateRow);
  }
  return { rows: [...new Set(used)].sort((a, b) => a - b), names, width };
}
