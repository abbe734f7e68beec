import {
  formatDay,
  instantOf,
  parseDay,
  Refusal,
  weekdayOf,
  type Day,
  type Frequency,
  type ReadSettings,
} from '@leadline/domain';
import { quoted } from '../cells/cell';
import { hasRemoteYear, readDate, YEARS, spreadsheetEpoch, type DateOrder, type WrittenDate } from '../cells/dates';
import { SettingNeeded } from '../remedies';
import type { TextColumn } from '../tables/columns';
import { describeColumn } from '../tables/plan';
import { isRegular } from './frequency';
import { settleNumberedPeriods, type KnownFrequency, type RefuseDate } from './numbered-periods';

/** The arrays are indexed by the id of each distinct text. */
export interface ResolvedDates {
  days: Int32Array;
  precisions: Frequency[];
  /** Set where the texts could have been read in another order. */
  order?: DateOrder;
  dotted: boolean;
}

export interface DateHints {
  /** The order that a neighbouring column proved. */
  order?: DateOrder;
  countsFrom1904?: boolean;
  /** Given for a column of periods. */
  frequency?: KnownFrequency;
}

const ORDERS: DateOrder[] = ['dmy', 'mdy', 'ymd'];
const ORDER_NAMES = { dmy: 'day first', mdy: 'month first', ymd: 'year first' };

function chooseOrder(
  dates: WrittenDate[],
  texts: string[],
  stated: DateOrder | undefined,
  hint: DateOrder | undefined,
  refuse: RefuseDate,
): DateOrder {
  const failures = (order: DateOrder): number => dates.filter((date) => Number.isNaN(date[order])).length;
  const possible = (stated ? [stated] : ORDERS).filter((order) => failures(order) === 0);
  if (possible.length === 0) {
    const likeliest = stated ?? ORDERS.toSorted((a, b) => failures(a) - failures(b))[0];
    const id = dates.findIndex((date) => Number.isNaN(date[likeliest]));
    if (hasRemoteYear(texts[id])) refuse(id, `is outside the years that can be read, ${YEARS.first} to ${YEARS.last}`);
    const mixed = ORDERS.some((order) => !Number.isNaN(dates[id][order]));
    refuse(
      id,
      mixed ? `is not a date when read ${ORDER_NAMES[likeliest]}, as the column is` : 'is not a date that exists',
    );
  }
  const [first] = possible;
  const doubtful = dates.findIndex((date) => possible.some((order) => date[order] !== date[first]));
  if (doubtful < 0) return first;
  // Nobody writes the month first with dots.
  if (first === 'dmy' && dates[doubtful].dotted && !dates[doubtful].shortYear) return first;
  if (hint && possible.includes(hint)) return hint;
  const daysIn = (order: DateOrder): Day[] => [...new Set(dates.map((date) => date[order]))].sort((a, b) => a - b);
  const regular = possible.filter((order) => isRegular(daysIn(order)));
  if (regular.length === 1) return regular[0];
  if (first === 'dmy' && dates[doubtful].dotted && !regular.includes('ymd')) return first;
  return refuse(
    doubtful,
    'is ambiguous: no date shows which is the day and which the month',
    possible.map((dateOrder) => ({ settings: { dateOrder }, meaning: `for ${formatDay(dates[doubtful][dateOrder])}` })),
  );
}

function dayInZone(timeZone: string): (instant: number) => Day {
  try {
    const format = new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short' });
    return (instant) => parseDay(format.format(instant));
  } catch {
    throw new Refusal(`the time zone ${JSON.stringify(timeZone)} is not known; expected a name such as Europe/Oslo`);
  }
}

/**
 * Midnight east of Greenwich is the day before in UTC: trading then starts on Sundays and months on their eve, and
 * London's days alternate between 00:00 and 23:00. Returns the position of such a date, or -1.
 */
function findShiftedMidnight(dates: WrittenDate[]): number {
  const hourOf = ({ instant = NaN, ymd }: WrittenDate): number => (instant - instantOf(ymd).getTime()) / 3_600_000;
  const hours = dates.map(hourOf);
  if (hours.includes(0) && hours.every((hour) => hour === 0 || hour === 23)) return hours.indexOf(23);
  if (!hours.every((hour) => hour >= 11 && hour < 24 && Number.isInteger(hour * 4))) return -1;
  const weekdays = new Set(dates.map(({ ymd }) => weekdayOf(ymd)));
  const onEves = dates.every(({ ymd }) => instantOf(ymd + 1).getUTCDate() === 1);
  return (weekdays.has(7) && !weekdays.has(5)) || onEves ? 0 : -1;
}

/** Settles a column's dates from all of them. */
export function resolveDates(column: TextColumn, settings: ReadSettings, hints: DateHints = {}): ResolvedDates {
  const refuse: RefuseDate = (id, problem, remedies = []) => {
    const subject = column.texts[id] === '' ? 'an empty cell' : quoted(column.texts[id]);
    throw new SettingNeeded(
      `row ${column.firstRows[id]}, ${describeColumn(column.column)}: ${subject} ${problem}`,
      remedies,
    );
  };
  const written = column.texts.map((text, id) => readDate(text, true) ?? refuse(id, 'is not a date'));
  const dates = settleNumberedPeriods(written, hints.frequency ?? {}, refuse);
  const order = chooseOrder(dates, column.texts, settings.dateOrder, hints.order, refuse);
  const inZone = settings.timeZone === undefined ? undefined : dayInZone(settings.timeZone);
  const shifted = inZone ? -1 : findShiftedMidnight(dates);
  if (shifted >= 0) refuse(shifted, 'may be midnight of the next day in another zone. Name the zone in `timeZone`');
  const milliseconds = dates.some(
    ({ bare, instant, dayIfMilliseconds }) => bare && instant && dayIfMilliseconds === undefined,
  );
  const days = Int32Array.from(dates, (date) => {
    if (date.dayCount !== undefined) return spreadsheetEpoch(hints.countsFrom1904) + date.dayCount;
    if (milliseconds && date.dayIfMilliseconds !== undefined) return date.dayIfMilliseconds;
    return inZone && Number.isFinite(date.instant) ? inZone(date.instant ?? 0) : date[order];
  });
  const short = dates.flatMap((date, id) => (date.shortYear ? [days[id]] : [])).sort((a, b) => a - b);
  if (
    short.some((day, at) => at > 0 && day - short[at - 1] > 365 * 5) &&
    short[short.length - 1] - short[0] > 365 * 90
  ) {
    refuse(days.indexOf(short[short.length - 1]), 'could be in either century. Write the years with four digits');
  }
  return {
    days,
    precisions: dates.map(({ precision }) => precision),
    order: dates.some(({ dmy, mdy }) => dmy !== mdy) ? order : undefined,
    dotted: dates.some(({ dotted }) => dotted),
  };
}

/** The order that the column's own texts leave no doubt about, if any. */
export function provenOrder(column: TextColumn): DateOrder | undefined {
  if (!column.texts.some((text) => /^\W*\d\d?\D/.test(text))) return undefined;
  const dates = column.texts.map((text) => readDate(text));
  const possible = ORDERS.filter((order) => !dates.some((date) => Number.isNaN(date?.[order])));
  return possible.length === 1 ? possible[0] : undefined;
}
