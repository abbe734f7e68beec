import { lastDayOf, periodIndex, type Day } from '@leadline/domain';
import { countUpTo, cropTo, type Column } from './column';
import type { History, Rows } from './history';

const boundsByPeriods = new WeakMap<Int32Array, number[]>();

/** The index of each period's first row, followed by the number of rows. */
function findPeriodBounds(periods: Int32Array): number[] {
  const cached = boundsByPeriods.get(periods);
  if (cached) return cached;
  const bounds = [0];
  for (let row = 1; row <= periods.length; row++) if (periods[row] !== periods[row - 1]) bounds.push(row);
  boundsByPeriods.set(periods, bounds);
  return bounds;
}

/** Calls back once for each period that had a value on the day, with the row in force and the period's first row. */
export function forEachInForce(
  { periods, releases, values }: Rows,
  day: Day,
  visit: (row: number, first: number) => void,
): void {
  const bounds = findPeriodBounds(periods);
  for (let next = 1; next < bounds.length; next++) {
    const first = bounds[next - 1];
    const row = countUpTo(releases, day, first, bounds[next]) - 1;
    if (row >= first && !Number.isNaN(values[row])) visit(row, first);
  }
}

interface Layout {
  /** Each row's period number. */
  indices: Int32Array;
  /**
   * The days, ascending, on which a release revised a value, filled a gap or brought a period that had not ended.
   * Between two of them the series only grows at its end, so those days can share one column.
   */
  disturbances: Int32Array;
  /** Each period has one value, and they were released in order, so a day's column is the start of the rows. */
  isAppendOnly: boolean;
}
const layouts = new WeakMap<History, Layout>();

function findLayout(history: History): Layout {
  const cached = layouts.get(history);
  if (cached) return cached;
  const { periods, releases, values, frequency } = history;
  const isDaily = frequency === 'daily';
  const indices = isDaily ? periods : new Int32Array(periods.length);
  const disturbances = new Set<Day>();
  let earliestOfLaterPeriods = Infinity;
  let isAppendOnly = true;
  for (let row = periods.length - 1; row >= 0; row--) {
    if (!isDaily)
      indices[row] = periods[row] === periods[row + 1] ? indices[row + 1] : periodIndex(periods[row], frequency);
    const release = releases[row];
    if (periods[row] === periods[row - 1] || release > earliestOfLaterPeriods || Number.isNaN(values[row]))
      isAppendOnly = false;
    if (periods[row] === periods[row - 1]) {
      if (values[row] !== values[row - 1]) disturbances.add(release);
    } else {
      if (release > earliestOfLaterPeriods || release < (isDaily ? periods[row] : lastDayOf(indices[row], frequency)))
        disturbances.add(release);
      earliestOfLaterPeriods = Math.min(earliestOfLaterPeriods, release);
    }
  }
  const layout = { indices, disturbances: Int32Array.from(disturbances).sort(), isAppendOnly };
  layouts.set(history, layout);
  return layout;
}

/** The series as it was known on the day. Every feature, target and score reads observations through this. */
export function asOf(history: History, day: Day): Column {
  const { indices, disturbances, isAppendOnly } = findLayout(history);
  const { releases, frequency, lag, staleAfter } = history;
  const stableFrom = disturbances[countUpTo(disturbances, day) - 1] ?? -Infinity;
  const traits = { frequency, lag, shelfLife: lag + staleAfter, stableFrom };
  if (isAppendOnly) return cropTo({ ...traits, periods: indices, values: history.values, known: releases }, day);

  const capacity = Math.min(indices.length, (indices.at(-1) ?? 0) - (indices.at(0) ?? 0) + 1);
  const [periods, values, known] = [new Int32Array(capacity), new Float64Array(capacity), new Int32Array(capacity)];
  let count = 0;
  forEachInForce(history, day, (row, first) => {
    periods[count] = indices[row];
    values[count] = history.values[row];
    known[count++] = releases[first];
  });
  // A period that was filled in afterwards counts as known with the one after it, so that `known` never decreases.
  for (let cell = count - 2; cell >= 0; cell--) known[cell] = Math.min(known[cell], known[cell + 1]);

  return {
    ...traits,
    periods: periods.subarray(0, count),
    values: values.subarray(0, count),
    known: known.subarray(0, count),
  };
}
