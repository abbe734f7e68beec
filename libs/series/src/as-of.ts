import { lastDayOf, periodIndex, type Day } from '@leadline/domain';
import type { Column } from './column';
import type { History, Rows } from './history';

/** Calls back once for each period that had a value on the day, with the row in force and the period's first row. */
export function forEachInForce(
  { periods, releases, values }: Rows,
  day: Day,
  visit: (row: number, first: number) => void,
): void {
  for (let first = 0, next = 0; first < periods.length; first = next) {
    let row = -1;
    for (; periods[next] === periods[first]; next++) if (releases[next] <= day) row = next;
    if (row >= 0 && !Number.isNaN(values[row])) visit(row, first);
  }
}

interface Layout {
  /** Each row's period number. */
  indices: Int32Array;
  /** Whether each row does more than add an ended period to the end of the series. */
  disturbs: Uint8Array;
}
const layouts = new WeakMap<History, Layout>();

function layoutOf(history: History): Layout {
  const cached = layouts.get(history);
  if (cached) return cached;
  const { periods, releases, values, frequency } = history;
  const layout = { indices: new Int32Array(periods.length), disturbs: new Uint8Array(periods.length) };
  let earliestOfLaterPeriods = Infinity;
  for (let row = periods.length - 1; row >= 0; row--) {
    const index = periods[row] === periods[row + 1] ? layout.indices[row + 1] : periodIndex(periods[row], frequency);
    layout.indices[row] = index;
    if (periods[row] === periods[row - 1]) {
      layout.disturbs[row] = Number(values[row] !== values[row - 1]);
    } else {
      layout.disturbs[row] = Number(
        releases[row] > earliestOfLaterPeriods || releases[row] < lastDayOf(index, frequency),
      );
      earliestOfLaterPeriods = Math.min(earliestOfLaterPeriods, releases[row]);
    }
  }
  layouts.set(history, layout);
  return layout;
}

/** The series as it was known on the day. Every feature, target and score reads observations through this. */
export function asOf(history: History, day: Day): Column {
  const { indices, disturbs } = layoutOf(history);
  const { releases, frequency, lag, staleAfter } = history;
  const capacity = Math.min(indices.length, (indices.at(-1) ?? 0) - (indices.at(0) ?? 0) + 1);
  const [periods, values, known] = [new Int32Array(capacity), new Float64Array(capacity), new Int32Array(capacity)];
  let count = 0;
  forEachInForce(history, day, (row, first) => {
    periods[count] = indices[row];
    values[count] = history.values[row];
    known[count++] = releases[first];
  });
  // History that was filled in afterwards takes its place in time beside its neighbours.
  for (let cell = count - 2; cell >= 0; cell--) known[cell] = Math.min(known[cell], known[cell + 1]);

  let stableFrom = -Infinity;
  for (let row = 0; row < releases.length; row++) {
    if (disturbs[row] && releases[row] <= day) stableFrom = Math.max(stableFrom, releases[row]);
  }
  return {
    frequency,
    lag,
    shelfLife: lag + staleAfter,
    stableFrom,
    periods: periods.subarray(0, count),
    values: values.subarray(0, count),
    known: known.subarray(0, count),
  };
}
