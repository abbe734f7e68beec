import type { Day } from '@leadline/domain';
import type { Rows } from './history';

/**
 * For each of the ascending days, the first day of the newest period that had a value then; NaN where none had.
 * It agrees with the last cell of `asOf`, in one pass over the rows however often they were revised.
 */
export function newestPeriods({ periods, releases, values }: Rows, days: Day[]): Float64Array {
  const newest = new Float64Array(days.length);
  let lastReleased = periods.length - 1;
  for (let at = days.length - 1; at >= 0; at--) {
    while (lastReleased >= 0 && releases[lastReleased] > days[at]) lastReleased--;
    let row = lastReleased;
    // A release that dropped its period hides that period's earlier rows.
    for (let dropped = NaN; row >= 0; row--) {
      if (releases[row] > days[at] || periods[row] === dropped) continue;
      if (!Number.isNaN(values[row])) break;
      dropped = periods[row];
    }
    newest[at] = row < 0 ? NaN : periods[row];
  }
  return newest;
}
