/** A calendar date with no time zone, as days since 1970-01-01. A period is written as its first day. */
export type Day = number;

/** Fastest first. Weeks run from Monday to Sunday. */
export const FREQUENCIES = ['daily', 'weekly', 'monthly', 'quarterly', 'annual'] as const;
export type Frequency = (typeof FREQUENCIES)[number];

const MILLISECONDS_PER_DAY = 86_400_000;
const MONTHS_PER_PERIOD = { monthly: 1, quarterly: 3, annual: 12 };
const FIRST_MONDAY: Day = 4;

/** Months count from 1, and overflow into the next year as they do in `Date.UTC`. */
export function dayOf(year: number, month: number, dayOfMonth: number): Day {
  return Date.UTC(year, month - 1, dayOfMonth) / MILLISECONDS_PER_DAY;
}

export function dayAt(instant: Date): Day {
  return Math.floor(instant.getTime() / MILLISECONDS_PER_DAY);
}

/** Midnight UTC at the start of the day. */
export function instantOf(day: Day): Date {
  return new Date(day * MILLISECONDS_PER_DAY);
}

export function formatDay(day: Day): string {
  return instantOf(day).toISOString().slice(0, 10);
}

/** Reads `YYYY-MM-DD`; NaN for anything else, 2023-02-30 included. */
export function parseDay(text: string): Day {
  if (!/^\d{4}-\d\d-\d\d$/.test(text)) return NaN;
  const day = Date.parse(text) / MILLISECONDS_PER_DAY;
  return !Number.isNaN(day) && formatDay(day) === text ? day : NaN;
}

/** 1 for Monday to 7 for Sunday. */
export function weekdayOf(day: Day): number {
  return ((((day - FIRST_MONDAY) % 7) + 7) % 7) + 1;
}

/** The number of the period that holds the day. Consecutive periods have consecutive numbers. */
export function periodIndex(day: Day, frequency: Frequency): number {
  if (frequency === 'daily') return day;
  if (frequency === 'weekly') return Math.floor((day - FIRST_MONDAY) / 7);
  const date = instantOf(day);
  return Math.floor((date.getUTCFullYear() * 12 + date.getUTCMonth()) / MONTHS_PER_PERIOD[frequency]);
}

export function firstDayOf(index: number, frequency: Frequency): Day {
  if (frequency === 'daily') return index;
  if (frequency === 'weekly') return index * 7 + FIRST_MONDAY;
  const months = index * MONTHS_PER_PERIOD[frequency];
  return dayOf(Math.floor(months / 12), (months % 12) + 1, 1);
}

export function lastDayOf(index: number, frequency: Frequency): Day {
  return firstDayOf(index + 1, frequency) - 1;
}

export function periodStart(day: Day, frequency: Frequency): Day {
  return firstDayOf(periodIndex(day, frequency), frequency);
}

export function periodEnd(day: Day, frequency: Frequency): Day {
  return lastDayOf(periodIndex(day, frequency), frequency);
}
