import type { Day } from '@leadline/domain';
import { countUpTo, valueOn, type Column, type Snapshot } from '@leadline/series';
import type { PointInTimeData } from '../point-in-time-data';
import type { Asked } from './kind';
import { createTarget, type Target } from './registry';

/** How a `value` or `next` target turned out for some decisions. Each list has one entry for each of them. */
export interface Observations {
  /** The feature or series that is forecast. */
  feature: string;
  /** Levels as first released, since those are the ones that markets react to. NaN while unknown. */
  outcomes: number[];
  /** Infinity while unknown. A decision may read the outcomes that were released by its date. */
  released: Day[];
  /** The feature's last known value on the decision date. */
  last: number[];
  /** How many consecutive decisions share what decides their outcomes. */
  overlap: number;
}

/** Finds the outcomes that were released by `knownBy`, for questions in date order. Nothing later can change one. */
export function observeTarget(data: PointInTimeData, target: Target, asked: Asked[], knownBy: Day): Observations {
  const { observable } = createTarget(target, data.compiled.targetScope);
  if (!observable) throw new Error(`a ${target.type} target is not the value of one feature`);
  const { feature, reach } = observable;
  const read = (snapshot: Snapshot): Column[] => [snapshot.column({ kind: 'name', name: feature })];
  const dates = asked.map(({ date }) => date);
  const [outcomes, released] = [dates.map(() => NaN), dates.map(() => Infinity)];

  const days = Array.from({ length: Math.max(0, knownBy - (dates.at(0) ?? knownBy)) }, (_, at) => dates[0] + at + 1);
  data.onEachVintage(days, read, ([column], served) => {
    // A later question is never answered sooner, so the search stops at the first that an earlier vintage answered.
    for (let at = countUpTo(dates, served[served.length - 1]) - 1; at >= 0; at--) {
      const outcome = observable.outcome(column, asked[at]);
      if (!outcome) continue;
      if (outcome.released < served[0]) break;
      if (outcome.released > dates[at] && outcome.released < released[at])
        [outcomes[at], released[at]] = [outcome.value, outcome.released];
    }
    return [];
  });

  const past = data.onEach(dates, read, ([column], date) => ({
    last: valueOn(column, date),
    cells: column.periods.length,
  }));
  // Decisions that come faster than the feature's periods share outcomes, and slower ones skip some.
  const periods = Math.max(1, (past.at(-1)?.cells ?? 0) - (past.at(0)?.cells ?? 0) + 1);
  const overlap = Math.max(1, Math.round((reach * dates.length) / periods));
  return { feature, outcomes, released, last: past.map(({ last }) => last), overlap };
}
