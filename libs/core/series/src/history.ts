import { BASES, type Day, type SeriesInfo } from '@leadline/domain';
import type { Arrival } from './arrival';

export const SOURCE = BASES.indexOf('source');
export const ESTIMATED = BASES.indexOf('estimated');
export const ARRIVAL = BASES.indexOf('arrival');

/** Versioned observations in columns, sorted by period and then by release. Of rows with the same pair, the last counts. */
export interface Rows {
  /** Each period's first day. */
  periods: Int32Array;
  releases: Int32Array;
  /** NaN where the release dropped the period. */
  values: Float64Array;
  /** Indices into `BASES`. */
  bases: Uint8Array;
  /** Sparse. Most of a history is loaded in bulk, long after its dates, and has none. */
  arrivals?: (Arrival | undefined)[];
}

export interface History extends SeriesInfo, Rows {}

export type Histories = ReadonlyMap<string, History>;

export function allocateRows(count: number): Rows {
  return {
    periods: new Int32Array(count),
    releases: new Int32Array(count),
    values: new Float64Array(count),
    bases: new Uint8Array(count),
    arrivals: [],
  };
}

/** Collects up to `capacity` rows. */
export class RowWriter {
  private readonly rows: Rows;
  count = 0;

  constructor(capacity: number) {
    this.rows = allocateRows(capacity);
  }

  add(period: Day, release: Day, value: number, basis: number, arrival?: Arrival): void {
    if (arrival) (this.rows.arrivals ??= [])[this.count] = arrival;
    this.rows.periods[this.count] = period;
    this.rows.releases[this.count] = release;
    this.rows.values[this.count] = value;
    this.rows.bases[this.count++] = basis;
  }

  copy(from: Rows, row: number, release: Day = from.releases[row]): void {
    this.add(from.periods[row], release, from.values[row], from.bases[row], from.arrivals?.[row]);
  }

  finish(): Rows {
    const { periods, releases, values, bases, arrivals } = this.rows;
    const { count } = this;
    return {
      periods: periods.subarray(0, count),
      releases: releases.subarray(0, count),
      values: values.subarray(0, count),
      bases: bases.subarray(0, count),
      arrivals,
    };
  }
}

export function filterRows(rows: Rows, keep: (row: number) => boolean): Rows {
  const kept = new RowWriter(rows.periods.length);
  for (let row = 0; row < rows.periods.length; row++) if (keep(row)) kept.copy(rows, row);
  return kept.finish();
}

/** The rows that have an arrival, in order. It does not visit the many that have none. */
export function listArrivals({ arrivals = [] }: Rows): [row: number, arrival: Arrival][] {
  return Object.entries(arrivals).flatMap(([row, arrival]) => (arrival ? [[Number(row), arrival]] : []));
}

/** The ledger's position before the row came, which orders a period's rows within one day. 0 where it is not kept. */
function ledgerBefore({ arrivals }: Rows, row: number): number {
  return arrivals?.[row]?.ledger ?? 0;
}

/** Both sets of rows, in order. Where they share a period and a release, `later` comes last, or wins if they came together. */
export function mergeRows(earlier: Rows, later: Rows): Rows {
  const merged = new RowWriter(earlier.periods.length + later.periods.length);
  let [a, b] = [0, 0];
  while (a < earlier.periods.length && b < later.periods.length) {
    const order = earlier.periods[a] - later.periods[b] || earlier.releases[a] - later.releases[b];
    if (order < 0) merged.copy(earlier, a++);
    else if (order > 0) merged.copy(later, b++);
    else if (ledgerBefore(earlier, a) !== ledgerBefore(later, b)) merged.copy(earlier, a++);
    else a++;
  }
  while (a < earlier.periods.length) merged.copy(earlier, a++);
  while (b < later.periods.length) merged.copy(later, b++);
  return merged.finish();
}

/** Row numbers by release, and by period within a release. */
export function releaseOrder({ releases }: Rows): Uint32Array {
  return new Uint32Array(releases.length).map((_, row) => row).sort((a, b) => releases[a] - releases[b] || a - b);
}

export function lastRelease({ releases }: Rows): Day {
  return releases.reduce((latest, release) => Math.max(latest, release), -Infinity);
}

export function firstRelease({ releases }: Rows): Day {
  return releases.reduce((earliest, release) => Math.min(earliest, release), Infinity);
}

/** The period's row that was in force on the day, or -1. */
export function rowInForce({ periods, releases }: Rows, period: Day, day: Day = Infinity): number {
  let [low, high] = [0, periods.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((periods[middle] - period || releases[middle] - day) <= 0) low = middle + 1;
    else high = middle;
  }
  return periods[low - 1] === period ? low - 1 : -1;
}

/** The period's value as it was known on the day, or NaN. */
export function knownValue(rows: Rows, period: Day, day: Day): number {
  return rows.values[rowInForce(rows, period, day)] ?? NaN;
}

/** The rows of a series once a load has been added to them. */
export function withLoad(stored: Rows | undefined, load: { rows: Rows; startsHistory: boolean }): Rows {
  return stored && !load.startsHistory ? mergeRows(stored, load.rows) : { arrivals: [], ...load.rows };
}

/** The rows to append: only the new ones when the wanted rows include all that are stored, and otherwise a whole new history. */
export function replaceOrExtend(stored: Rows, wanted: Rows): { rows: Rows; startsHistory: boolean } {
  const [had, wants] = [withoutOverwritten(stored), withoutOverwritten(wanted)];
  let matched = 0;
  const added = filterRows(wants, (row) => {
    const isStored =
      had.periods[matched] === wants.periods[row] &&
      had.releases[matched] === wants.releases[row] &&
      had.bases[matched] === wants.bases[row] &&
      had.arrivals?.[matched]?.hiddenUntil === wants.arrivals?.[row]?.hiddenUntil &&
      Object.is(had.values[matched], wants.values[row]);
    if (isStored) matched++;
    return !isStored;
  });
  const extendsStored = matched > 0 && matched === had.periods.length;
  return extendsStored ? { rows: added, startsHistory: false } : { rows: wants, startsHistory: true };
}

/** No run can see a row if the next has the same period, release and arrival, and one batch cannot hold both. */
function withoutOverwritten(rows: Rows): Rows {
  const { periods, releases } = rows;
  return filterRows(rows, (row) => {
    for (let next = row + 1; periods[next] === periods[row] && releases[next] === releases[row]; next++)
      if (ledgerBefore(rows, next) <= ledgerBefore(rows, row)) return false;
    return true;
  });
}
