import { periodEnd, Refusal, type Day, type ReadSettings } from '@leadline/domain';
import { readDate, yearOf } from '../cells/dates';
import type { BlockStore } from '../tables/block-store';
import { Growable, TextColumn } from '../tables/columns';
import { distinctDays, type Draft } from './draft';
import { frequencyOf } from './frequency';
import { resolveDates, type ResolvedDates } from './resolve-dates';

export interface VintageColumn {
  release: Day;
  values: Float64Array;
}

/** NAME_20210205, as ALFRED writes; NAME65Q4 or NAME64M12, as the Philadelphia Fed does; or a date alone. */
function splitHeader(header: string): { name: string; date: string } | undefined {
  if (readDate(header) && !/^\d{4}$/.test(header)) return { name: '', date: header };
  const dated = /^(.+?)[_ ](\d{8}|\d{4}-\d\d-\d\d)$/.exec(header.slice(0, 200));
  if (dated && readDate(dated[2])) return { name: dated[1], date: dated[2] };
  const short = /^([A-Za-z_]+)(\d\d)(Q[1-4]|M\d\d?)$/.exec(header);
  return short ? { name: short[1], date: `${yearOf(short[2])}${short[3]}` } : undefined;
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
  const headers = store.values.map(({ column }) => splitHeader(column.name));
  if (!headers.every((header) => header !== undefined)) {
    if (!stated) return undefined;
    const { name } = store.values[headers.indexOf(undefined)].column;
    throw new Refusal(`the header ${JSON.stringify(name)} has no vintage date. Name the vintages in \`valueColumns\``);
  }
  const texts = new TextColumn({ index: 0, name: 'of vintages' });
  for (const { date } of headers) texts.add(date, store.rowNumberAt(0) - 1);
  const resolved = resolveDates(texts, settings);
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
  const namesMonths = headers[0].name === '' && resolved.precisions[0] !== 'daily';
  if (namesMonths && days.length > 1 && frequencyOf(distinctDays(days)) === 'daily') return undefined;
  const dateIds = store.dates.ids.view();
  const newest = ({ values }: VintageColumn): Day =>
    values.reduce(
      (latest, value, at) => (Number.isNaN(value) ? latest : Math.max(latest, days[dateIds[at]])),
      -Infinity,
    );
  const all = [...groups.values()];
  if (all.flat().some((column) => newest(column) > column.release)) return undefined;
  const dated = /\d{8}$/.test(store.values[0].column.name) && headers[0].name !== '';
  if (all.some((group) => unrevisedShare(group) >= 0.2) || (dated && all.every((group) => group.length === 1)))
    return groups;
  throw new Refusal('its headers are dates, which could be vintages or contracts. Set `vintages` to columns or none');
}

/** One row for each first release or change among the table's rows at `positions`. */
export function unfoldVintages(
  columns: VintageColumn[],
  positions: Iterable<number>,
  dayAt: (position: number) => Day,
): Omit<Draft, 'name'> {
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
export function withDroppedPeriods(draft: Draft, releases: Int32Array, ends: Int32Array): Draft {
  const keyOf = (day: Day, release: Day): number => day * 2 ** 22 + release;
  const lastEnd = ends.reduce((latest, end) => Math.max(latest, end), -Infinity);
  const starts = new Set(Array.from(draft.days, (day, at) => keyOf(day, releases[at])));
  const dropped = Array.from(ends.keys()).filter(
    (at) => ends[at] < lastEnd && !starts.has(keyOf(draft.days[at], ends[at] + 1)),
  );
  if (dropped.length === 0) return draft;
  return {
    ...draft,
    days: Int32Array.from([...draft.days, ...dropped.map((at) => draft.days[at])]),
    values: Float64Array.from([...draft.values, ...dropped.map(() => NaN)]),
    releases: Int32Array.from([...releases, ...dropped.map((at) => ends[at] + 1)]),
  };
}
