import { dayOf, instantOf, weekdayOf, type Day } from '@leadline/domain';

/** A royal wedding, a state funeral and a coronation. The first ended a month, so it moved a roll. */
const ONE_OFF_HOLIDAYS = new Set([dayOf(2011, 4, 29), dayOf(2022, 9, 19), dayOf(2023, 5, 8)]);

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
 * Whether the Baltic Exchange's indices are due: weekdays up to 24 December, less England's bank holidays.
 * Future one-off holidays follow no rule, so a settlement takes its mean over the days observed.
 */
export function isIndexDay(day: Day): boolean {
  const weekday = weekdayOf(day);
  if (weekday > 5 || ONE_OFF_HOLIDAYS.has(day)) return false;
  const date = instantOf(day);
  const [month, dayOfMonth] = [date.getUTCMonth() + 1, date.getUTCDate()];
  if ((month === 12 && dayOfMonth > 24) || (month === 1 && dayOfMonth === 1)) return false;
  if (weekday === 1 && isMondayHoliday(month, dayOfMonth)) return false;
  const sinceEaster = day - easterSunday(date.getUTCFullYear());
  return sinceEaster !== -2 && sinceEaster !== 1;
}
