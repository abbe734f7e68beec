import { FREQUENCIES, lastDayOf } from '@leadline/domain';
import { cellOn, EMPTY_COLUMN, latestStableFrom, type Column, type ColumnTraits } from './column';

/** Several columns on one grid of periods. NaN is missing. */
export interface Table extends ColumnTraits {
  periods: Int32Array;
  known: Int32Array;
  columns: Float64Array[];
}

function periodGrid(columns: Column[], rows: 'complete' | 'any'): Int32Array {
  if (columns.length === 1) return columns[0].periods;
  const first = Math.min(...columns.map(({ periods }) => periods[0]));
  const last = Math.max(...columns.map(({ periods }) => periods[periods.length - 1]));
  const holders = new Int32Array(Math.max(0, last - first + 1));
  for (const { periods } of columns) for (let cell = 0; cell < periods.length; cell++) holders[periods[cell] - first]++;
  const needed = rows === 'complete' ? columns.length : 1;
  const grid = new Int32Array(holders.length);
  let count = 0;
  for (let at = 0; at < holders.length; at++) if (holders[at] >= needed) grid[count++] = first + at;
  return grid.slice(0, count);
}

/**
 * Puts columns on the grid of the fastest, keeping the periods that all of that speed have, or that any has.
 * A slower column is carried forward from its release until it goes stale.
 */
export function align(columns: Column[], rows: 'complete' | 'any'): Table {
  const present = columns.filter(({ periods }) => periods.length > 0);
  const frequency = FREQUENCIES.find((speed) => present.some((column) => column.frequency === speed)) ?? 'daily';
  const fastest = present.filter((column) => column.frequency === frequency);
  const periods =
    rows === 'complete' && present.length < columns.length ? EMPTY_COLUMN.periods : periodGrid(fastest, rows);
  const known = new Int32Array(periods.length).fill(-(2 ** 31));
  let stableFrom = latestStableFrom(columns);
  // Before a column began, the grid and its traits were those of the others.
  if (rows === 'any') stableFrom = Math.max(stableFrom, ...present.map((column) => column.known[0]));

  const place = (column: Column): Float64Array => {
    const values = new Float64Array(periods.length).fill(NaN);
    for (let row = 0, cell = 0; row < periods.length; row++) {
      while (column.periods[cell] < periods[row]) cell++;
      if (column.periods[cell] !== periods[row]) continue;
      const before = known[row];
      const now = column.known[cell];
      // A row that fills up over several days changes in between.
      if (rows === 'any' && before > -(2 ** 31) && before !== now) stableFrom = Math.max(stableFrom, before, now);
      values[row] = column.values[cell];
      known[row] = Math.max(before, now);
    }
    return values;
  };
  const carry = (column: Column): Float64Array =>
    new Float64Array(periods).map((period) => column.values[cellOn(column, lastDayOf(period, frequency))] ?? NaN);

  const aligned = columns.map((column) => (column.frequency === frequency ? place(column) : carry(column)));
  for (let row = 0; row < known.length; row++) {
    if (known[row] < known[row - 1]) stableFrom = Math.max(stableFrom, (known[row] = known[row - 1]));
    // Until its period ends, a row can still pick up a slower column's release.
    if (fastest.length < present.length && known[row] < lastDayOf(periods[row], frequency)) {
      stableFrom = Math.max(stableFrom, lastDayOf(periods[row], frequency));
    }
  }
  return {
    frequency,
    periods,
    known,
    columns: aligned,
    stableFrom,
    lag: Math.max(0, ...fastest.map((column) => column.lag)),
    shelfLife: Math.max(0, ...fastest.map((column) => column.shelfLife)),
  };
}
