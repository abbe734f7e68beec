import { parseDay, type Day } from '@leadline/domain';
import type { Decide } from '../schema-parts';

const formats = new Map<string, Intl.DateTimeFormat>();

/** The day and the time of day, as `18:00:00`, that the zone's clocks show at an instant. */
export function localTime(timeZone: string, instant: Date | number): { day: Day; time: string } {
  // Swedish dates are written as ISO dates are: "2008-12-31 18:00:00".
  const format =
    formats.get(timeZone) ?? new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'medium' });
  formats.set(timeZone, format);
  const [date, time] = format.format(instant).split(' ');
  return { day: parseDay(date), time };
}

/** The last day whose cutoff time has passed. */
export function lastPassedDay({ cutoff, timeZone }: Pick<Decide, 'cutoff' | 'timeZone'>, now: Date | number): Day {
  const { day, time } = localTime(timeZone, now);
  return day - (cutoff !== undefined && time >= cutoff ? 0 : 1);
}
