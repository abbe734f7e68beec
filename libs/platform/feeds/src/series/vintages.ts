import { periodEnd, Refusal, type Day, type ReadSettings } from '@leadline/domain';
import { isExistingDate, readDate, fullYear } from '../cells/dates';
import { SettingNeeded } from '../remedies';
import type { BlockStore } from '../tables/block-store';
import { Growable, TextColumn } from '../tables/columns';
import { distinctDays, type RawSeries } from './raw-series';
import { inferFrequency } from './frequency';
import { resolveDates, type ResolvedDates } from './resolve-dates';

export interface VintageColumn {
  release: Day;
  values: Float64Array;
}

interface DatedHeader {
  name: string;
  date: string;
}

/** Six or eight digits may be a date in any order, so they get separators and are judged like any column of dates. */
function separateDigits(digits: string, yearFirst: boolean): string {
  return yearFirst ? digits : digits.replace(/^(\d\d)(\d\d)(\d\d|\d{4})$/, '$1/$2/$3');
}

/** Splits NAME_20210205, as ALFRED writes; NAME_020521; NAME65Q4, as the Philadelphia Fed does; or a date alone. */
function splitHeader(header: string, yearFirst: boolean): DatedHeader | undefined {
  if (readDate(header) && !/^\d{4}$/.test(header)) return { name: '', date: header };
  const dated = /^(.+?)[_ ](\d{8}|\d{6}|\d{1,4}([-/._])\d\d?\3\d{2,4})$/.exec(header.slice(0, 200));
  const date = dated && separateDigits(dated[2], yearFirst).replaceAll('_', '-');
  if (date && isExistingDate(date)) return { name: dated[1], date };
  const short = /^([A-Za-z_]+)(\d\d)(Q[1-4]|M\d\d?)$/.exec(header);
  return short ? { name: short[1], date: `${fullYear(short[2])}${short[3]}` } : undefined;
}

function splitHeaders(store: BlockStore): (DatedHeader | undefined)[] {
  const split = (yearFirst: boolean): (DatedHeader | undefined)[] =>
    store.values.map(({ column }) => splitHeader(column.name, yearFirst));
  const headers = split(true);
  return headers.includes(undefined) ? split(false) : headers;
}

/** A vintage known only to the month or quarter counts from its end, the first day that it was surely out. */
export function releaseDays({ days, precisions }: ResolvedDates): Int32Array {
  return days.map((day, id) => periodEnd(day, precisions[id]));
}

/** The share of values that the next column repeats. */
function unrevisedShare(columns: VintageColumn[]): number {
  let [kept, compared] = [0, 0];
  columns.slice(1).forEach(({ values }, before) => {
    values.forEach((value, at) => {
      const change = value - columns[before].values[at];
      kept += Number(change === 0);
      compared += Number(!Number.isNaN(change));
    });
  });
  return kept / Math.max(1, compared);
}

/** Groups columns that are vintages of one series, by its name. Undefined when the columns are series of their own. */
export function vintageColumns(
  store: BlockStore,
  days: Int32Array,
  settings: ReadSettings,
): Map<string, VintageColumn[]> | undefined {
  if (settings.vintages === 'none' || store.releases) return undefined;
  const stated = settings.vintages === 'columns';
  const headers = splitHeaders(store);
  if (!headers.every((header) => header !== undefined)) {
    if (!stated) return undefined;
    const { name } = store.values[headers.indexOf(undefined)].column;
    throw new Refusal(`the header ${JSON.stringify(name)} has no vintage date. Name the vintages in \`valueColumns\``);
  }
  const isAlfred = /\d{8}$/.test(store.values[0].column.name) && headers[0].name !== '';
  // Digits that each follow a name of their own are more likely codes than dates.
  const allDiffer = new Set(headers.map(({ name }) => name)).size === headers.length;
  if (!stated && allDiffer && store.values.some(({ column }) => /[_ ]\d{6}$/.test(column.name))) return undefined;
  const texts = new TextColumn({ index: 0, name: 'of vintages' });
  for (const { date } of headers) texts.add(date, store.rowNumberAt(0) - 1);
  const resolved = resolveDates(texts, settings, { frequency: { stored: 'monthly' } });
  const releases = releaseDays(resolved);
  const groups = new Map<string, VintageColumn[]>();
  store.values.forEach((column, at) => {
    const group = groups.get(headers[at].name) ?? [];
    group.push({ release: releases[texts.ids.view()[at]], values: column.values.view() });
    groups.set(headers[at].name, group);
  });
  for (const group of groups.values()) group.sort((a, b) => a.release - b.release);
  if (stated) return groups;
  // Futures are headed by dates too. A vintage knows no later period, and either repeats values or ends near its date.
  const frequency = days.length > 1 ? inferFrequency(distinctDays(days)) : undefined;
  const knownToTheDay = resolved.precisions[0] === 'daily';
  if (!knownToTheDay && frequency === 'daily') return undefined;
  const dateIds = store.dates.ids.view();
  const newest = ({ values }: VintageColumn): Day =>
    values.reduce(
      (latest, value, at) => (Number.isNaN(value) ? latest : Math.max(latest, days[dateIds[at]])),
      -Infinity,
    );
  const all = [...groups.values()];
  if (all.flat().some((column) => newest(column) > column.release)) return undefined;
  if (all.some((group) => unrevisedShare(group) >= 0.2)) return groups;
  if (isAlfred && all.every((group) => group.length === 1)) return groups;
  // Contracts are quoted by the day or the week, so a named series of longer periods is being revised.
  const isStatistic = frequency !== undefined && frequency !== 'daily' && frequency !== 'weekly';
  if (isStatistic && knownToTheDay && headers[0].name !== '') return groups;
  throw new SettingNeeded('its headers are dates, which could be vintages or contracts', [
    { settings: { vintages: 'columns' }, meaning: 'for vintages' },
    { settings: { vintages: 'none' }, meaning: 'for contracts' },
  ]);
}

/** One row for each first release or change among the table's rows at `positions`. */
export function unfoldVintages(
  columns: VintageColumn[],
  positions: Iterable<number>,
  dayAt: (position: number) => Day,
): Omit<RawSeries, 'name'> {
  const filled = columns.filter(({ values }) => values.some((value) => !Number.isNaN(value)));
  // A table of new and revised values only leaves the unchanged ones blank.
  const blankIsDropped = unrevisedShare(filled) > 0;
  const [days, releases, values] = [new Growable(Int32Array), new Growable(Int32Array), new Growable(Float64Array)];
  for (const position of positions) {
    let current = NaN;
    for (const column of filled) {
      const value = column.values[position];
      if (Object.is(value, current) || (Number.isNaN(value) && !blankIsDropped)) continue;
      days.push(dayAt(position));
      releases.push(column.release);
      values.push((current = value));
    }
  }
  return { days: days.view(), releases: releases.view(), values: values.view() };
}

/** Where a value's real-time span ends and no other follows it, a later vintage dropped the period. */
export function withDroppedPeriods(raw: RawSeries, releases: Int32Array, ends: Int32Array): RawSeries {
  const keyOf = (day: Day, release: Day): number => day * 2 ** 22 + release;
  const lastEnd = ends.reduce((latest, end) => Math.max(latest, end), -Infinity);
  const starts = new Set(Array.from(raw.days, (day, at) => keyOf(day, releases[at])));
  const dropped = Array.from(ends.keys()).filter(
    (at) => ends[at] < lastEnd && !starts.has(keyOf(raw.days[at], ends[at] + 1)),
  );
  if (dropped.length === 0) return raw;
  return {
    ...raw,
    days: Int32Array.from([...raw.days, ...dropped.map((at) => raw.days[at])]),
    values: Float64Array.from([...raw.values, ...dropped.map(() => NaN)]),
    releases: Int32Array.from([...releases, ...dropped.map((at) => ends[at] + 1)]),
  };
}
