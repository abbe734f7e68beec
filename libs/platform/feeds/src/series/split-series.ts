import { FREQUENCIES, parseDay, type Day, type ReadSettings } from '@leadline/domain';
import { columnLetter, cleanName } from '../cells/cell';
import { namesPlainValue } from '../cells/vocabulary';
import type { BlockStore } from '../tables/block-store';
import type { Report } from '../tables/report';
import type { RawSeries } from './raw-series';
import type { Keys } from './keys';
import { resolveDates, type DateHints, type ResolvedDates } from './resolve-dates';
import { releaseDays, unfoldVintages, vintageColumns, withDroppedPeriods } from './vintages';

interface BlockNaming {
  store: BlockStore;
  keys: Keys;
  /** What the format or a title cell says that the block is about. */
  subject: string | undefined;
  /** The name for a series that has no other. */
  fileStem: string;
  /** Whether other columns in the table need names of their own. */
  crowded: boolean;
}

interface BlockReading extends BlockNaming {
  dates: ResolvedDates;
  hints: DateHints;
  settings: ReadSettings;
  report: Report;
}

export interface DatedRawSeries extends RawSeries {
  /** The finest unit that its dates were written in. */
  precision: (typeof FREQUENCIES)[number];
}

/** The positions of each key's rows. */
function groupRows(length: number, { ids, parts }: Keys): Int32Array[] {
  const order = new Int32Array(length);
  const ends = new Int32Array(parts.length + 1);
  for (let at = 0; at < length; at++) ends[(ids ? ids[at] : 0) + 1]++;
  for (let key = 0; key < parts.length; key++) ends[key + 1] += ends[key];
  const groups = parts.map((_, key) => order.subarray(ends[key], ends[key + 1]));
  for (let at = 0; at < length; at++) order[ends[ids ? ids[at] : 0]++] = at;
  return groups;
}

export function seriesName(reading: BlockNaming, key: number, header: string, index: number, alone: boolean): string {
  const { store, keys, subject, fileStem, crowded } = reading;
  const label = keys.parts[key].filter(Boolean).join(store.block.dottedKey ? '.' : ' ');
  const owner = cleanName(label === '' ? subject : label);
  if (header !== '' && !(alone && namesPlainValue(header)))
    return alone && label !== '' ? owner : `${owner} ${header}`.trim();
  if (alone && (owner !== '' || !crowded)) return owner || fileStem;
  return `${owner || fileStem} ${columnLetter(index)}`;
}

/** A table of months may hold each year's average too. Those rows are not months. */
function finestRows(reading: BlockReading, positions: Int32Array, ranks: Uint8Array): Int32Array {
  const { store, report } = reading;
  const dateIds = store.dates.ids.view();
  const finest = positions.reduce((rank, at) => Math.min(rank, ranks[dateIds[at]]), Infinity);
  const monthly = FREQUENCIES.indexOf('monthly');
  const fits = (at: number): boolean => ranks[dateIds[at]] <= Math.max(finest, monthly);
  const coarser = positions.find((at) => !fits(at));
  if (coarser === undefined) return positions;
  report.note(
    `Left out the longer periods among shorter ones, such as ${store.dates.texts[dateIds[coarser]]} in row ${store.rowNumberAt(coarser)}`,
  );
  return positions.filter(fits);
}

function realTimeSpans({
  store,
  settings,
  hints,
}: BlockReading): { starts: Int32Array; ends?: Int32Array } | undefined {
  const { releases, releaseEnds } = store;
  if (!releases) return undefined;
  // FRED stamps revised data with the day of the request, from and to. That is no vintage.
  if (releases.texts.length === 1 && releaseEnds?.texts.join() === releases.texts[0]) return undefined;
  const days = releaseDays(resolveDates(releases, settings, hints));
  const lastDay = parseDay('9999-12-31');
  const ends = releaseEnds?.texts
    .map((text) => parseDay(text.slice(0, 10)))
    .map((day) => (Number.isNaN(day) ? lastDay : day));
  return {
    starts: releases.ids.view().map((id) => days[id]),
    ends: ends && releaseEnds?.ids.view().map((id) => ends[id]),
  };
}

function gather(values: Float64Array, positions: Int32Array): Float64Array {
  // Positions ascend, so these are one unbroken run.
  if (positions[positions.length - 1] - positions[0] === positions.length - 1)
    return values.subarray(positions[0], positions[0] + positions.length);
  const gathered = new Float64Array(positions.length);
  for (let at = 0; at < positions.length; at++) gathered[at] = values[positions[at]];
  return gathered;
}

function withValues(values: Float64Array, positions: Int32Array): Int32Array {
  if (!positions.some((position) => Number.isNaN(values[position]))) return positions;
  const kept = new Int32Array(positions.length);
  let count = 0;
  for (const position of positions) if (!Number.isNaN(values[position])) kept[count++] = position;
  return kept.subarray(0, count);
}

/** Splits a block into its series, one at a time. */
export function* splitIntoSeries(reading: BlockReading): Generator<DatedRawSeries> {
  const { store, keys, dates, settings } = reading;
  const dateIds = store.dates.ids.view();
  const dayAt = (position: number): Day => dates.days[dateIds[position]];
  const ranks = Uint8Array.from(dates.precisions, (precision) => FREQUENCIES.indexOf(precision));
  const mixed = new Set(ranks).size > 1;
  const vintages = vintageColumns(store, dates.days, settings);
  const realTime = realTimeSpans(reading);
  // Most series of a table have the same days, and can share them.
  let lastDays: Int32Array = new Int32Array(0);
  const daysAt = (positions: Int32Array): Int32Array =>
    positions.length === lastDays.length && positions.every((position, at) => dayAt(position) === lastDays[at])
      ? lastDays
      : (lastDays = positions.map(dayAt));
  for (const [key, group] of groupRows(store.length, keys).entries()) {
    const rows = mixed ? finestRows(reading, group, ranks) : group;
    const precision =
      FREQUENCIES[rows.reduce((rank, at) => Math.min(rank, ranks[dateIds[at]]), ranks[dateIds[rows[0]]])];
    const locate = (days: Day[]): string => {
      const numbers = Array.from(rows.filter((at) => days.includes(dayAt(at))).subarray(0, 4), (at) =>
        store.rowNumberAt(at),
      );
      return `rows ${[...new Set(numbers)].join(', ')}: `;
    };
    for (const [header, columns] of vintages ?? []) {
      yield {
        name: seriesName(reading, key, header, 0, vintages?.size === 1),
        precision,
        locate,
        ...unfoldVintages(columns, rows, dayAt),
      };
    }
    for (const { column, values } of vintages ? [] : store.values) {
      const positions = realTime ? rows : withValues(values.view(), rows);
      const name = seriesName(reading, key, column.name, column.index, store.values.length === 1);
      const raw = { name, locate, days: daysAt(positions), values: gather(values.view(), positions) };
      const [releases, ends] = [realTime?.starts, realTime?.ends].map(
        (days) => days && positions.map((at) => days[at]),
      );
      yield {
        ...(releases && ends ? withDroppedPeriods({ ...raw, releases }, releases, ends) : { ...raw, releases }),
        precision,
      };
    }
  }
}
