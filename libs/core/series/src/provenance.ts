import { dayAt, type Day } from '@leadline/domain';
import { countUpTo } from './column';
import { ARRIVAL, SOURCE, type Rows } from './history';

/**
 * What says that a value was known on a date: its source's own vintage, an arrival that Leadline saw in time, one under
 * `LEADLINE_CLOCK`, or only an estimate from the lag.
 */
export type Provenance = 'vintage' | 'seen' | 'rehearsed' | 'estimated';

/** The provenance of the newest value that a decision on the day reads. */
export function provenanceOn(rows: Rows, day: Day): Provenance {
  const row = newestRowOn(rows, day);
  if (rows.bases[row] === SOURCE) return 'vintage';
  const arrival = rows.arrivals?.[row];
  if (!arrival) return rows.bases[row] === ARRIVAL ? 'seen' : 'estimated';
  if (arrival.rehearsed) return 'rehearsed';
  return (arrival.inTimeFor ?? dayAt(new Date(arrival.at))) <= day ? 'seen' : 'estimated';
}

const earliestReleases = new WeakMap<Int32Array, Int32Array>();

/** The row in force of the newest period that had been released by the day, or -1. */
function newestRowOn(rows: Rows, day: Day): number {
  let earliest = earliestReleases.get(rows.releases);
  if (!earliest) {
    // For each row, the earliest release from there on. It never decreases, so it can be searched.
    earliest = rows.releases.slice();
    for (let row = earliest.length - 2; row >= 0; row--) earliest[row] = Math.min(earliest[row], earliest[row + 1]);
    earliestReleases.set(rows.releases, earliest);
  }
  return countUpTo(earliest, day) - 1;
}
