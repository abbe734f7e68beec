import { lastDayOf, type Day, type Frequency } from '@leadline/domain';

/** A series or a feature as it stood on one date. A missing value has no cell. */
export interface Column {
  frequency: Frequency;
  /** Period numbers (see `periodIndex`), ascending. */
  periods: Int32Array;
  values: Float64Array;
  /** The day on which each cell could first be computed. Never decreases. */
  known: Int32Array;
  /** Days from a period's end to its expected release. */
  lag: number;
  /** Days from a period's end until its value is too old to act on. */
  shelfLife: number;
  /** From this day on, the column only gained cells, so `cropTo` gives any such day's column exactly. */
  stableFrom: Day;
}

export type ColumnTraits = Pick<Column, 'frequency' | 'lag' | 'shelfLife' | 'stableFrom'>;

/** How many of the ascending numbers are at or below the limit. Given a range, it looks only there, and gives a position. */
export function countUpTo(ascending: ArrayLike<number>, limit: number, low = 0, high = ascending.length): number {
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (ascending[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function latestStableFrom(columns: Column[]): Day {
  return Math.max(...columns.map((column) => column.stableFrom));
}

export function cropTo(column: Column, day: Day): Column {
  return firstCells(column, countUpTo(column.known, day));
}

function firstCells(column: Column, count: number): Column {
  if (count === column.known.length) return column;
  const { periods, values, known } = column;
  return {
    ...column,
    periods: periods.subarray(0, count),
    values: values.subarray(0, count),
    known: known.subarray(0, count),
  };
}

export function lastCells(column: Column, count: number): Column {
  const { periods, values, known } = column;
  return {
    ...column,
    periods: periods.subarray(-count),
    values: values.subarray(-count),
    known: known.subarray(-count),
  };
}

function isStale(column: Column, cell: number, day: Day): boolean {
  return day > lastDayOf(column.periods[cell], column.frequency) + column.shelfLife;
}

/** The newest cell that was known and not yet stale on the day, or -1. */
export function cellOn(column: Column, day: Day): number {
  const cell = countUpTo(column.known, day) - 1;
  return cell < 0 || isStale(column, cell, day) ? -1 : cell;
}

export function valueOn(column: Column, day: Day): number {
  const cell = cellOn(column, day);
  return cell < 0 ? NaN : column.values[cell];
}

/** The period's cell, or -1. */
export function findCell(column: Pick<Column, 'periods'>, period: number): number {
  const cell = countUpTo(column.periods, period) - 1;
  return column.periods[cell] === period ? cell : -1;
}

/** Makes a column of the finite values. It may share the arrays, so the caller must leave them as they are. */
export function makeColumn(traits: ColumnTraits, periods: Int32Array, values: Float64Array, known: Int32Array): Column {
  const { frequency, lag, shelfLife, stableFrom } = traits;
  // Most often only a window's first cells are missing, and then nothing needs to be copied.
  let start = values.length;
  while (start > 0 && Number.isFinite(values[start - 1])) start--;
  if (!values.subarray(0, start).some(Number.isFinite)) {
    const end = values.length;
    const shared = {
      periods: periods.subarray(start, end),
      values: values.subarray(start),
      known: known.subarray(start, end),
    };
    return { frequency, lag, shelfLife, stableFrom, ...shared };
  }
  const cells = {
    periods: new Int32Array(periods.length),
    values: new Float64Array(periods.length),
    known: new Int32Array(periods.length),
  };
  let count = 0;
  for (let cell = 0; cell < values.length; cell++) {
    if (!Number.isFinite(values[cell])) continue;
    cells.periods[count] = periods[cell];
    cells.values[count] = values[cell];
    cells.known[count++] = known[cell];
  }
  return firstCells({ frequency, lag, shelfLife, stableFrom, ...cells }, count);
}

export const EMPTY_COLUMN: Column = {
  frequency: 'daily',
  periods: new Int32Array(),
  values: new Float64Array(),
  known: new Int32Array(),
  lag: 0,
  shelfLife: 0,
  stableFrom: -Infinity,
};
