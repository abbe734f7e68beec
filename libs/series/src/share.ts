import type { Day } from '@leadline/domain';

export interface Shared<Value> {
  /** The dates that `value` serves, ascending. It was computed for the last. */
  dates: Day[];
  value: Value;
}

/**
 * Computes for the last date, lets every earlier date back to `stableFrom` share that result, and repeats for the rest.
 * With no revisions, a whole backtest is one computation.
 */
export function shareAcrossDates<Value extends { stableFrom: Day }>(
  dates: Day[],
  compute: (date: Day) => Value,
): Shared<Value>[] {
  const shared: Shared<Value>[] = [];
  for (let end = dates.length; end > 0;) {
    const value = compute(dates[end - 1]);
    let start = end - 1;
    while (start > 0 && dates[start - 1] >= value.stableFrom) start--;
    shared.push({ dates: dates.slice(start, end), value });
    end = start;
  }
  return shared.reverse();
}
