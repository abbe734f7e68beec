import type { ReadSettings } from '@leadline/domain';
import { isBlankRow, cellText, type Cell, type Row } from '../cells/cell';
import { isPartOfYear, isSpelledDate, joinDate, readDate } from '../cells/dates';
import { isNumber, isWords } from '../cells/numbers';
import { namesDate } from '../cells/vocabulary';
import { MAX_HEADER_ROWS } from './headers';
import { findColumn, type Column, type Plan } from './plan';

/** A plan whose rows each hold many periods. Unfolded, a row is its labels, then a date, then a value. */
export function unfoldingPlan(
  labels: Column[],
  periods: number[],
  dateOf: (row: Row, index: number) => string,
): Pick<Plan, 'layout' | 'blocks' | 'unfold' | 'valueIndexes'> {
  const date = { index: labels.length, name: 'period' };
  const values = [{ index: labels.length + 1, name: 'value' }];
  return {
    layout: 'across',
    valueIndexes: periods,
    blocks: [{ date, values, labels: labels.map(({ name }, index) => ({ name, index })) }],
    unfold(row) {
      const cells = labels.map(({ index }): Cell | undefined => row[index]);
      return periods.map((index) => [...cells, dateOf(row, index), row[index]]);
    },
  };
}

/** Numbers such as 1998 and 1999 pass for periods only if they step like periods. */
function stepsLikePeriods(texts: string[]): boolean {
  const days = texts.map((text) => readDate(text)?.ymd ?? NaN);
  const steps = days.slice(1).map((day, at) => (day - days[at]) * Math.sign(days[1] - days[0]));
  return steps.every((step) => step > 0 && step <= (days.length > 2 ? 3660 : 366));
}

/** The period over each column, where a row of years sits on a row of months or quarters. */
function twoRowPeriods(years: Row, parts: Row): string[] | undefined {
  if (parts.filter(isPartOfYear).length < 2 || !years.some((cell) => readDate(cell)?.precision === 'annual'))
    return undefined;
  let year = '';
  return Array.from(parts, (part, index) => {
    if (cellText(years[index]) !== '') year = cellText(years[index]);
    return isPartOfYear(part) ? joinDate(year, cellText(part), 'M') : '';
  });
}

function periodIndexes(texts: string[]): number[] {
  return texts.flatMap((text, index) => (readDate(text) ? [index] : []));
}

/** Whether a row is a run of periods, as the header of a table that runs across. */
export function isPeriodRow(row: Row): boolean {
  const texts = Array.from(row, cellText);
  const periods = periodIndexes(texts);
  if (periods.length < 2 || texts.filter(isNumber).some((text) => !readDate(text))) return false;
  const spelled = periods.filter((index) => isSpelledDate(texts[index])).length;
  if (spelled > 0) return spelled >= 2 && spelled >= periods.length / 2;
  return periods[0] > 0 && stepsLikePeriods(periods.map((index) => texts[index]));
}

/** Whether a row of dates is a remark on series that another row names, such as the day that each was published. */
function isRemark(rows: Row[], at: number, firstData: number, periods: number[]): boolean {
  const distinct = (row: Row): number => new Set(periods.map((index) => cellText(row[index]))).size;
  const namesColumns = (row: Row): boolean =>
    distinct(row) === periods.length && periods.every((index) => isWords(row[index]) && !readDate(row[index]));
  const datedLabel = rows[firstData].slice(0, periods[0]).some((cell) => readDate(cell));
  return (
    datedLabel &&
    (distinct(rows[at]) === 1 || rows.slice(Math.max(0, at - MAX_HEADER_ROWS), firstData).some(namesColumns))
  );
}

/** Tries the row at `at` as the header of a table whose periods run across. */
export function planAcross(rows: Row[], at: number, settings: ReadSettings): Plan | undefined {
  const stacked = twoRowPeriods(rows[at], rows[at + 1] ?? []);
  const stated = settings.layout === 'across';
  if (!stacked && !(stated ? rows[at].some((cell) => readDate(cell)) : isPeriodRow(rows[at]))) return undefined;
  const texts = stacked ?? Array.from(rows[at], cellText);
  const periods = periodIndexes(texts);
  const start = at + (stacked ? 2 : 1);
  const body = rows.slice(start, start + 200).filter((row) => !isBlankRow(row));
  const first = body.find((row) => periods.some((index) => isNumber(row[index])));
  if (!first) return undefined;
  const names = Array.from(
    { length: periods[0] },
    (_, index) => cellText(rows[start - 1][index]) || cellText(rows[at][index]),
  );
  const datedBelow = names.some((name, index) => (namesDate(name) || name === '') && readDate(first[index]));
  const underDateHeader = at > 0 && namesDate(rows[at - 1][periods[0]]) && cellText(rows[at - 1][periods[1]]) !== '';
  const runsDown = datedBelow || underDateHeader || periods.some((index) => isSpelledDate(first[index]));
  if (!stated && (runsDown || (!stacked && isRemark(rows, at, rows.indexOf(first), periods)))) return undefined;
  const columns = names.map((name, index) => ({ name, index }));
  const labels = settings.nameColumns?.map((reference) => findColumn(columns, reference)) ?? columns;
  // A header among the periods that is no period may be a mistyped one: reading it refuses the file.
  const inside = texts.flatMap((text, index) =>
    index > periods[0] && /^\W*\d{4}|\d{4}\W*$/.test(text) && text.length <= 10 && !readDate(text) ? [index] : [],
  );
  const others = texts.map((name, index) => ({ name, index })).slice(periods[0]);
  return {
    ...unfoldingPlan(labels, [...periods, ...inside], (_, index) => texts[index]),
    headerRows: stacked ? [at, at + 1] : [at],
    start,
    width: texts.length,
    ignored: others
      .filter(({ name }) => name !== '' && !readDate(name))
      .map((column) => ({ column, reason: 'is no period' })),
  };
}
