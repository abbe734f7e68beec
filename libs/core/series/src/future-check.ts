import { formatDay, periodEnd, type Checks } from '@leadline/domain';
import type { Vintage } from './vintages';

/** A mistyped date leaves a gap of more than `days` before a few periods, or of about a year before any number. */
const STRAY = { days: 7, periods: 12, year: 360 };

/** Suspects a value for a period that had not begun. One day is allowed for a source in a later time zone. */
export function checkFuture(vintage: Vintage, checks: Checks): string | undefined {
  if (checks.future === false) return undefined;
  const { releasedOn, periods, before, after, changed, frequency, isRehearsed } = vintage;
  const isFuture = (cell: number): boolean => periods[cell] > releasedOn + 1 && !Number.isNaN(after[cell]);
  const future = changed.filter((cell) => isFuture(cell) && Number.isNaN(before[cell]));
  // A desk that rehearses may load files that run on past its clock.
  const longestGap = future.length > STRAY.periods ? STRAY.year : STRAY.days;
  const isStray = (cell: number): boolean =>
    cell > 0 && periods[cell] - periodEnd(periods[cell - 1], frequency) > longestGap;
  const cell = isRehearsed ? future.find(isStray) : future.at(0);
  if (cell === undefined) return undefined;
  return `it has a value for ${formatDay(periods[cell])}, which had not begun on ${formatDay(releasedOn)}`;
}
