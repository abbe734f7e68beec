import type { Day, Frequency, SourceSeries } from '@leadline/domain';
import { forEachInForce } from './as-of';
import { filterRows, releaseOrder, RowWriter, SOURCE, knownValue, type Rows } from './history';

/** One release of a series beside the last one that was accepted. Each cell is a period; NaN is no value. */
export interface Vintage {
  releasedOn: Day;
  frequency: Frequency;
  periods: Int32Array;
  before: Float64Array;
  after: Float64Array;
  /** The cells that differ, in order. */
  changed: number[];
  /** `releasedOn` is the day of `LEADLINE_CLOCK`. */
  isRehearsed?: boolean;
}

/** Gives the reason to suspect a vintage, or nothing. */
export type VintageCheck = (vintage: Vintage) => string | undefined;

export interface Suspect {
  releasedOn: Day;
  reason: string;
  /** Every value of a dated vintage. Absent where the whole delivery is suspect. */
  snapshot?: Values;
  /** The first and last period that it would change. */
  span: [Day, Day];
}

export type Values = Pick<SourceSeries, 'periods' | 'values'>;

/** A lasting fault makes every later vintage suspect. Each is stored whole, so only this many are held at a time. */
const MOST_SUSPECTS = 100;

export const isSame = (a: number, b: number): boolean => a === b || Object.is(a, b);

export function valuesInForce(rows: Rows, day: Day = Infinity): Rows {
  const inForce = new RowWriter(rows.periods.length);
  forEachInForce(rows, day, (row) => inForce.copy(rows, row));
  return inForce.finish();
}

/** A delivery's values as of its last vintage. */
export function latestValues({ periods, values, releases }: SourceSeries): Values {
  return releases
    ? valuesInForce({ periods, values, releases, bases: new Uint8Array(periods.length) })
    : { periods, values };
}

export function changedCells(before: Float64Array, after: Float64Array): number[] {
  const changed: number[] = [];
  for (let cell = 0; cell < after.length; cell++) if (!isSame(before[cell], after[cell])) changed.push(cell);
  return changed;
}

/** Two sets of values over the periods of either. */
export function sideBySide(old: Values, incoming: Values): Pick<Vintage, 'periods' | 'before' | 'after'> {
  const capacity = old.periods.length + incoming.periods.length;
  const [periods, before, after] = [new Int32Array(capacity), new Float64Array(capacity), new Float64Array(capacity)];
  let count = 0;
  for (let a = 0, b = 0; a + b < capacity; count++) {
    const left = a < old.periods.length ? old.periods[a] : Infinity;
    const right = b < incoming.periods.length ? incoming.periods[b] : Infinity;
    periods[count] = Math.min(left, right);
    before[count] = left <= right ? old.values[a++] : NaN;
    after[count] = right <= left ? incoming.values[b++] : NaN;
  }
  return { periods: periods.subarray(0, count), before: before.subarray(0, count), after: after.subarray(0, count) };
}

export function toSuspect({ releasedOn, periods, changed }: Vintage, reason: string): Suspect {
  return { releasedOn, reason, span: [periods[changed[0]], periods[changed[changed.length - 1]]] };
}

function takeSnapshot({ periods, after }: Vintage): Values {
  return {
    periods: periods.filter((_, cell) => !Number.isNaN(after[cell])),
    values: after.filter((value) => !Number.isNaN(value)),
  };
}

/**
 * Leaves out rows that change nothing, and each vintage that fails the check.
 * A change that a suspect vintage made, and that later vintages keep, is dated at the next one that is accepted.
 */
export function screenVintages(
  rows: Rows,
  frequency: Frequency,
  check: VintageCheck,
): { rows: Rows; suspects: Suspect[] } {
  const periods = rows.periods.filter((period, row) => period !== rows.periods[row - 1]);
  let lastCell = -1;
  const cellByRow = rows.periods.map((period) => (period === periods[lastCell] ? lastCell : ++lastCell));
  const before = new Float64Array(periods.length).fill(NaN);
  const after = before.slice();
  /** The row behind each cell that differs from the last accepted vintage. */
  const pending = new Map<number, number>();
  const acceptedOn = new Float64Array(rows.periods.length).fill(NaN);
  const suspects: Suspect[] = [];

  const order = releaseOrder(rows);
  order.forEach((row, position) => {
    const [cell, releasedOn] = [cellByRow[row], rows.releases[row]];
    after[cell] = rows.values[row];
    if (isSame(before[cell], after[cell])) pending.delete(cell);
    else pending.set(cell, row);
    if (rows.releases[order[position + 1]] === releasedOn || pending.size === 0) return;

    const changed = [...pending.keys()].sort((a, b) => a - b);
    const vintage = { releasedOn, frequency, periods, before, after, changed };
    const reason = check(vintage);
    if (reason) {
      if (suspects.length < MOST_SUSPECTS)
        suspects.push({ ...toSuspect(vintage, reason), snapshot: takeSnapshot(vintage) });
      return;
    }
    for (const [accepted, itsRow] of pending) {
      before[accepted] = after[accepted];
      acceptedOn[itsRow] = releasedOn;
    }
    pending.clear();
  });

  const kept = new RowWriter(order.length);
  acceptedOn.forEach((releasedOn, row) => {
    if (!Number.isNaN(releasedOn)) kept.add(rows.periods[row], releasedOn, rows.values[row], rows.bases[row]);
  });
  return { rows: kept.finish(), suspects };
}

/** The rows that put a vintage among the stored ones, and leave the next of those as it was. */
export function insertVintage(stored: Rows, snapshot: Values, day: Day): Values & { releases: Int32Array } {
  const vintages = filterRows(stored, (row) => stored.bases[row] === SOURCE);
  const next = vintages.releases.reduce((first, each) => (each > day ? Math.min(first, each) : first), Infinity);
  const { periods, after } = sideBySide(valuesInForce(vintages, day), snapshot);
  const rows = new RowWriter(periods.length * 2);
  periods.forEach((period, cell) => {
    rows.add(period, day, after[cell], SOURCE);
    if (next < Infinity) rows.add(period, next, knownValue(vintages, period, next), SOURCE);
  });
  return rows.finish();
}
