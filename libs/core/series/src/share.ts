import type { Day } from '@leadline/domain';

/**
 * Computes for the last date, lets every earlier date back to `stableFrom` share that result, and repeats for the rest.
 * With no revisions, a whole backtest is one computation. With many, only one is held at a time.
 * What `use` makes of each, and of the ascending dates that it serves, comes back in date order.
 */
export function shareAcrossDates<Value extends { stableFrom: Day }, Result>(
  dates: Day[],
  compute: (date: Day) => Value,
  use: (value: Value, served: Day[]) => Result[],
): Result[] {
  const results: Result[][] = [];
  for (let end = dates.length; end > 0;) {
    const value = compute(dates[end - 1]);
    let start = end - 1;
    while (start > 0 && dates[start - 1] >= value.stableFrom) start--;
    results.push(use(value, dates.slice(start, end)));
    end = start;
  }
  return results.reverse().flat();
}
