import { dayOf, periodStart, type Day, type Frequency } from '@leadline/domain';
import { cellText, type Cell } from './cell';
import { monthNamed } from './month-names';

export type DateOrder = 'dmy' | 'mdy' | 'ymd';

/** A year and a number, which may count months or quarters. */
export interface NumberedPeriod {
  year: number;
  digits: string;
  /** As in 1960-04, 1960:04 and 1960.04. */
  style: 'month' | 'colon' | 'decimal';
}

/** What one cell could mean. The column as a whole decides. */
export interface WrittenDate extends Record<DateOrder, Day> {
  precision: Frequency;
  /** A plain number, such as 2020, which is a date only where one is expected. */
  bare?: boolean;
  numbered?: NumberedPeriod;
  dotted?: boolean;
  shortYear?: boolean;
  /** Milliseconds since 1970, where the cell names a moment in UTC or with an offset. */
  instant?: number;
  /** Milliseconds near 1970 are small enough to pass for seconds. */
  dayIfMilliseconds?: Day;
  /** A spreadsheet's count of days, whose start the workbook sets. */
  dayCount?: number;
}

const DAY_MILLISECONDS = 86_400_000;

const LATEST_SHORT_YEAR = new Date().getUTCFullYear() + 10;

const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;
const FOOTNOTE = /(?: ?\*+| ?\([a-z]\)| [pre]| \[yr\d{4}\])$/;
const TIME =
  /(?:t|,? (?:at )?)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]\.?m\.?)? ?(?:z|[a-z]{3,4})? ?(?:[+-]\d\d:?(?:\d\d)?)?(?: \(.*\))?$/;
const ZONED_ISO = /^\d{4}-\d\d-\d\d[t ]\d\d:\d\d[\d:.]*(?:z|[+-]\d\d(?::?\d\d)?)$/;

export function spreadsheetEpoch(countsFrom1904 = false): Day {
  return countsFrom1904 ? dayOf(1904, 1, 1) : dayOf(1899, 12, 30);
}

export const YEARS = { first: 1600, last: 2200 };

function validDay(year: number, month: number, day: number): Day {
  if (year < YEARS.first || year > YEARS.last || month < 1 || month > 12 || day < 1) return NaN;
  const result = dayOf(year, month, day);
  return day <= 28 || result < dayOf(year, month + 1, 1) ? result : NaN;
}

/** Whether the text has a year outside the range that can be read. */
export function hasRemoteYear(text: string): boolean {
  const year = Number(/(?<!\d)\d{4}(?!\d)/.exec(text)?.[0]);
  return year < YEARS.first || year > YEARS.last;
}

export function fullYear(digits: string): number {
  const year = Number(digits);
  if (digits.length !== 2) return year;
  return year + (2000 + year <= LATEST_SHORT_YEAR ? 2000 : 1900);
}

function certain(day: Day, precision: Frequency): WrittenDate {
  return { dmy: day, mdy: day, ymd: day, precision };
}

function written(year: string, month: number | undefined, day: number, precision: Frequency): WrittenDate | undefined {
  if (month === undefined) return undefined;
  return { ...certain(validDay(fullYear(year), month, day), precision), shortYear: year.length === 2 };
}

function quarter(year: string, number: string): WrittenDate | undefined {
  return written(year, Number(number) * 3 - 2, 1, 'quarterly');
}

/** The month or quarter of a year that has this number, counting from 1. */
export function periodOfYear(year: number, number: number, unit: 'monthly' | 'quarterly'): WrittenDate {
  return certain(validDay(year, unit === 'monthly' ? number : number * 3 - 2, 1), unit);
}

function numberedPeriod(year: string, digits: string, style: NumberedPeriod['style']): WrittenDate {
  return { ...periodOfYear(Number(year), Number(digits), 'monthly'), numbered: { year: Number(year), digits, style } };
}

function isoWeek(year: string, week: string): WrittenDate {
  const monday = periodStart(validDay(Number(year), 1, 4), 'weekly') + (Number(week) - 1) * 7;
  return certain(Number(week) >= 1 && monday + 3 < dayOf(Number(year) + 1, 1, 1) ? monday : NaN, 'weekly');
}

function threeNumbers([, first, separator, second, third]: string[]): WrittenDate {
  const shortYear = third.length === 2;
  return {
    dmy: validDay(fullYear(third), Number(second), Number(first)),
    mdy: validDay(fullYear(third), Number(first), Number(second)),
    ymd: shortYear && first.length === 2 ? validDay(fullYear(first), Number(second), Number(third)) : NaN,
    precision: 'daily',
    dotted: separator === '.',
    shortYear,
  };
}

const SPELLINGS: [RegExp, (parts: string[]) => WrittenDate | undefined][] = [
  [/^(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)[.日]?$/, ([, y, m, d]) => written(y, Number(m), Number(d), 'daily')],
  [/^(\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/, threeNumbers],
  [/^(\d{4})([-/:])(\d\d?)$/, ([, y, mark, n]) => numberedPeriod(y, n, mark === ':' ? 'colon' : 'month')],
  [/^(\d{4})(?:年|[- ]?m)(\d\d?)月?$/, ([, y, m]) => written(y, Number(m), 1, 'monthly')],
  [/^(\d\d?)[-/](\d{4})$/, ([, m, y]) => written(y, Number(m), 1, 'monthly')],
  [/^(\d{4}|\d\d)[-/:._ ]{0,3}(?:q|qtr ?|quarter |t|k)0?([1-4])$/, ([, y, q]) => quarter(y, q)],
  [/^(?:q|qtr ?|quarter |t)([1-4])[-/:.,'_ ]{0,3}(\d{4}|\d\d)$/, ([, q, y]) => quarter(y, q)],
  [/^(\d)(?:q|(?:st|nd|rd|th|\.) (?:quarter|qtr|quartal))[-/,' ]{0,2}(\d{4}|\d\d)$/, ([, q, y]) => quarter(y, q)],
  [/^(\d{4})[- ]?w(\d\d?)$/, ([, y, w]) => isoWeek(y, w)],
  [
    /^(\d\d?)(?:st|nd|rd|th|\.)?(?:[-/ ]| of | de )?(\p{L}+)\.?,?(?:[-/ ]| de )?(\d{4}|\d\d)$/u,
    ([, d, m, y]) => written(y, monthNamed(m), Number(d), 'daily'),
  ],
  [
    /^(\p{L}+)\.?[-/ ](\d\d?)(?:st|nd|rd|th)?(?:, ?|[-/ ])(\d{4}|\d\d)$/u,
    ([, m, d, y]) => written(y, monthNamed(m), Number(d), 'daily'),
  ],
  [/^(\d{4})[-/ ](\p{L}+)\.?[-/ ](\d\d?)$/u, ([, y, m, d]) => written(y, monthNamed(m), Number(d), 'daily')],
  [/^(\p{L}+)[-/.,' ]{0,3}(\d{4}|\d\d)$/u, ([, m, y]) => written(y, monthNamed(m), 1, 'monthly')],
  [/^(\d{4})[-/, ]{0,2}(\p{L}+)\.?$/u, ([, y, m]) => written(y, monthNamed(m), 1, 'monthly')],
];

function compactDate(digits: string): WrittenDate | undefined {
  const parts = /^(1[7-9]\d\d|2[01]\d\d)(\d\d)?(\d\d)?(?:\.0)?$/.exec(digits);
  if (!parts) return undefined;
  const [, year, month = '', day = ''] = parts;
  if (month && !day) return numberedPeriod(year, month, 'month');
  return written(year, Number(month || 1), Number(day || 1), day ? 'daily' : 'annual');
}

/** Numbers that only a date header makes dates: 03.2020, 2020.03, a spreadsheet's day count, seconds or milliseconds since 1970. */
function countedDate(digits: string): WrittenDate | undefined {
  const dotted = /^(\d\d)\.(\d{4})$/.exec(digits);
  if (dotted) return written(dotted[2], Number(dotted[1]), 1, 'monthly');
  const decimal = /^(1[7-9]\d\d|2[01]\d\d)\.(\d\d?)$/.exec(digits);
  if (decimal) return numberedPeriod(decimal[1], decimal[2], 'decimal');
  const count = Number(digits);
  if (count >= 10_000 && count < 80_000)
    return { ...certain(spreadsheetEpoch() + Math.floor(count), 'daily'), dayCount: Math.floor(count) };
  const size = Math.abs(count);
  if (!Number.isInteger(count) || size >= 7e12 || (size < 1e8 && count % DAY_MILLISECONDS !== 0)) return undefined;
  const day = (milliseconds: number): Day => Math.floor(milliseconds / DAY_MILLISECONDS);
  if (size >= 7e9) return { ...certain(day(count), 'daily'), instant: count };
  return { ...certain(day(count * 1000), 'daily'), instant: count * 1000, dayIfMilliseconds: day(count) };
}

/** Undefined when the cell is not shaped like a date; NaN days when it is, but no such day exists. */
export function readDate(cell: Cell | undefined, underDateHeader = false): WrittenDate | undefined {
  const raw = cellText(cell);
  if (raw.length > 80 || !/\d/.test(raw)) return undefined;
  const text = raw
    .toLowerCase()
    .replace(/^'|^="|"$|[\u200b-\u200f\ufeff]/g, '')
    .replace(/\s+/g, ' ')
    .replace(/[\u2010-\u2015\u2212]/g, '-')
    .replace(FOOTNOTE, '');
  if (/^-?\d+(?:\.\d+)?$/.test(text)) {
    const date = compactDate(text) ?? (underDateHeader ? countedDate(text) : undefined);
    return date && (underDateHeader || !Number.isNaN(date.ymd)) ? { ...date, bare: true } : undefined;
  }
  const dateOnly = text.replace(WEEKDAY, '').replace(TIME, '');
  for (const [pattern, read] of SPELLINGS) {
    const parts = pattern.exec(dateOnly);
    const date = parts && read(parts);
    if (!date) continue;
    return ZONED_ISO.test(text) ? { ...date, instant: Date.parse(text.replace(/([+-]\d\d)$/, '$1:00')) } : date;
  }
  return undefined;
}

/** Whether a cell is a day that exists, in at least one order of day, month and year. */
export function isExistingDate(cell: Cell | undefined): boolean {
  const date = readDate(cell);
  return date !== undefined && [date.dmy, date.mdy, date.ymd].some((day) => !Number.isNaN(day));
}

/** Whether a cell is a date that could not be a number. */
export function isSpelledDate(cell: Cell | undefined): boolean {
  const date = typeof cell === 'string' ? readDate(cell) : undefined;
  return date !== undefined && !date.bare;
}

/** A time with no date, which is how quote sites mark a day that is not over. */
export function isClockTime(cell: Cell | undefined): boolean {
  return /^\d\d?:\d\d(?::\d\d)? ?(?:[ap]\.?m\.?)?(?: [a-z]{2,4})?$/i.test(cellText(cell));
}

/** A month or quarter with no year, such as Jan, M01 or Q1. */
export function isPartOfYear(cell: Cell | undefined): boolean {
  const text = cellText(cell);
  return /^(?:[mq]\d\d?|qtr ?\d|\p{L}{3,10}\.?)$/iu.test(text) && readDate(`2000 ${text}`) !== undefined;
}

/** Joins a year and the part of it that stands beside it. The unit `:` leaves open whether that is a month or a quarter. */
export function joinDate(year: string, part: string, unit: 'M' | 'Q' | 'W' | ':', day = ''): string {
  // The BLS numbers a year's average after its last month or quarter.
  if (/^(?:m13|q05|a01|annual)$/i.test(part)) return year;
  if (year === '' || part === '') return year;
  if (day !== '') return `${year}-${part}-${day}`;
  if (!/^\d+$/.test(part)) return `${year} ${part}`;
  return unit === ':' ? `${year}:${part}` : `${year} ${unit}${part}`;
}
