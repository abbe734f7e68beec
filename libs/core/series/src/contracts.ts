import { dayOf, instantOf, lastDayOf, periodIndex, weekdayOf, type Day } from '@leadline/domain';

/** A calendar quarter, numbered as `periodIndex(day, 'quarterly')` numbers it. */
export type Quarter = number;

/** The Gregorian computus. */
export function easterSunday(year: number): Day {
  const cycle = year % 19;
  const century = Math.floor(year / 100);
  const shift = 15 + century - Math.floor(century / 4) - Math.floor((8 * century + 13) / 25);
  const moon = (19 * cycle + shift) % 30;
  const fullMoon = dayOf(year, 3, 21) + moon - (moon === 29 || (moon === 28 && cycle > 10) ? 1 : 0);
  return fullMoon + 7 - (weekdayOf(fullMoon) % 7);
}

function isMondayHoliday(month: number, dayOfMonth: number): boolean {
  if (month === 1) return dayOfMonth <= 3;
  if (month === 5) return dayOfMonth <= 7 || dayOfMonth >= 25;
  return month === 8 && dayOfMonth >= 25;
}

/**
 * Whether the Baltic Exchange's indices are due: weekdays up to 24 December, less England's regular bank holidays.
 * One-off holidays follow no rule, so take a settlement's mean over the days observed.
 */
export function isIndexDay(day: Day): boolean {
  const weekday = weekdayOf(day);
  if (weekday > 5) return false;
  const date = instantOf(day);
  const [month, dayOfMonth] = [date.getUTCMonth() + 1, date.getUTCDate()];
  if ((month === 12 && dayOfMonth > 24) || (month === 1 && dayOfMonth === 1)) return false;
  if (weekday === 1 && isMondayHoliday(month, dayOfMonth)) return false;
  const sinceEaster = day - easterSunday(date.getUTCFullYear());
  return sinceEaster !== -2 && sinceEaster !== 1;
}

/** The day on which the quarter's contract settles. */
export function lastIndexDay(quarter: Quarter): Day {
  let day = lastDayOf(quarter, 'quarterly');
  while (!isIndexDay(day)) day--;
  return day;
}

/** The contract that a next-quarter quote of this day prices. The quote rolls on the quarter's last index day. */
export function quotedQuarter(day: Day): Quarter {
  const quarter = periodIndex(day, 'quarterly');
  return quarter + (day < lastIndexDay(quarter) ? 1 : 2);
}

/** Such as `2008-Q4`. */
export function quarterLabel(quarter: Quarter): string {
  return `${Math.floor(quarter / 4)}-Q${(quarter % 4) + 1}`;
}
