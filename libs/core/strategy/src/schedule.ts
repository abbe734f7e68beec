import { parseDay, periodEnd, periodIndex, periodStart, weekdayOf, type Day } from '@leadline/domain';
import { FREQUENCY_OF, type Decide, type Every } from './schema-parts';

/** The first scheduled date on or after the day. */
export function dateOnOrAfter(every: Every, day: Day): Day {
  if (every === 'day') return weekdayOf(day) > 5 ? day + 8 - weekdayOf(day) : day;
  return periodEnd(day, FREQUENCY_OF[every]);
}

/** The last scheduled date on or before the day. */
export function dateOnOrBefore(every: Every, day: Day): Day {
  if (every === 'day') return day - Math.max(0, weekdayOf(day) - 5);
  return periodStart(day + 1, FREQUENCY_OF[every]) - 1;
}

export function datesBetween(every: Every, from: Day, to: Day): Day[] {
  const dates: Day[] = [];
  for (let date = dateOnOrAfter(every, from); date <= to; date = dateOnOrAfter(every, date + 1)) dates.push(date);
  return dates;
}

/** The decision dates up to `to`, in groups that share a model. The first of each group is its refit date. */
export function refitGroups({ decide, refit }: { decide: Decide; refit?: { every: Every } }, to: Day): Day[][] {
  const every = refit?.every ?? (decide.every === 'day' || decide.every === 'week' ? 'month' : decide.every);
  const groups = new Map<number, Day[]>();
  for (const date of datesBetween(decide.every, parseDay(decide.from), to)) {
    const period = periodIndex(date, FREQUENCY_OF[every]);
    const group = groups.get(period) ?? [];
    groups.set(period, group);
    group.push(date);
  }
  return [...groups.values()];
}
