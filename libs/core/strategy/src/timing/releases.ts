import { firstDayOf, lastDayOf, type Day } from '@leadline/domain';
import { asOf, freshUntil, type Column, type History } from '@leadline/series';
import { inferCalendar, measureInputAge } from './overdue';

export interface ExpectedRelease {
  /** The period's first day. */
  period: Day;
  /** The period's end plus the series' lag. */
  due: Day;
  overdue: boolean;
}

/** No market is closed for longer, so the search for a daily series' next open day ends here. */
const LONGEST_CLOSURE_DAYS = 14;

/** The number of the period that comes after a column's newest. A daily series passes over the days that it is closed. */
export function nextPeriod(column: Column): number {
  const newest = column.periods[column.periods.length - 1];
  let next = newest + 1;
  if (column.frequency !== 'daily') return next;
  const isOpen = inferCalendar(column);
  while (!isOpen(next) && next < newest + LONGEST_CLOSURE_DAYS) next++;
  return next;
}

/**
 * The periods that a series lacks today and that are due by `until`, oldest first. A daily series, and one that has
 * gone stale, give only the first of them.
 */
export function expectedReleases(history: History, today: Day, until: Day): ExpectedRelease[] {
  const { frequency, lag } = history;
  const column = asOf(history, today);
  const newest = column.periods.at(-1);
  if (newest === undefined) return [];
  let index = nextPeriod(column);
  const isLate = measureInputAge(history, today, false)?.overdue ?? false;
  const listsOne = frequency === 'daily' || today > freshUntil(history, firstDayOf(newest, frequency));
  const releases: ExpectedRelease[] = [];
  for (; lastDayOf(index, frequency) + lag <= until && !(listsOne && releases.length > 0); index++) {
    const due = lastDayOf(index, frequency) + lag;
    releases.push({ period: firstDayOf(index, frequency), due, overdue: isLate && due < today });
  }
  return releases;
}
