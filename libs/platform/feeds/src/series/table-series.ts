import {
  formatDay,
  periodStart,
  FREQUENCIES,
  type Frequency,
  type ReadSettings,
  type SourceSeries,
} from '@leadline/domain';
import { quoted } from '../cells/cell';
import type { DateOrder } from '../cells/dates';
import type { DecimalMark } from '../cells/numbers';
import { SettingNeeded, type Remedy } from '../remedies';
import type { BlockStore } from '../tables/block-store';
import { columnReference, describeColumn, type Plan } from '../tables/plan';
import type { Report } from '../tables/report';
import type { Table } from '../tables/table';
import { Calendar, distinctDays, tidySeries } from './raw-series';
import { splitIntoSeries, seriesName, type DatedRawSeries } from './split-series';
import { chooseKeys, type Keys } from './keys';
import { provenOrder, resolveDates, type ResolvedDates } from './resolve-dates';
import { markProvenBy, resolveNumbers } from './resolve-numbers';

/** What was understood of one table. */
export interface TableSummary {
  /** Its place among the file's tables, counting from 1. */
  number: number;
  sheet?: string;
  title?: string;
  format: string;
  layout: 'down' | 'across';
  firstRow: number;
  lastRow: number;
  dateColumns: string[];
  nameColumns: string[];
  releaseColumn?: string;
  dateOrder?: DateOrder;
  decimal?: DecimalMark;
}

export interface SeriesOptions {
  settings: ReadSettings;
  report: Report;
  fileStem: string;
  /** The stored frequency of a series, by the name that the table gives it. */
  knownFrequency: (name: string) => Frequency | undefined;
}

/** Below this many dates, gaps say little: three holidays in a row look like anything. */
const TELLING_DATES = 4;

function chooseFrequency(
  raw: DatedRawSeries,
  dates: ResolvedDates,
  calendar: Calendar,
  options: SeriesOptions,
): Frequency {
  if (options.settings.frequency) return options.settings.frequency;
  const days = distinctDays(raw.days);
  if (days.length >= TELLING_DATES) return calendar.inferFrequency(days);
  const known = options.knownFrequency(raw.name);
  // A file that spells out quarters is not monthly, whatever is stored.
  const fits = known && FREQUENCIES.indexOf(known) >= FREQUENCIES.indexOf(raw.precision);
  if (fits && new Set(Array.from(days, (day) => periodStart(day, known))).size === days.length) return known;
  if (raw.precision !== 'daily' && days.length < 3) return raw.precision;
  const telling = days.length === 3 ? days : distinctDays(dates.days);
  if (telling.length > 1) return calendar.inferFrequency(telling);
  throw new SettingNeeded(
    `"${raw.name}" has only the date ${formatDay(days[0])}, which does not show how often it comes`,
    FREQUENCIES.map((frequency) => ({ settings: { frequency } })),
  );
}

/** Each column that is not yet part of a name might tell two rows of one day apart, as a name or as a release date. */
function conflictRemedies({ labels, values }: BlockStore, keys: Keys, plan: Plan): Remedy[] {
  if (plan.unfold) return [];
  const named = keys.columns.map(({ column }) => columnReference(column));
  const wholeNumbers = values.slice(0, -1).filter((column) => column.values.view().every(Number.isInteger));
  const spare = [...labels.filter((label) => !keys.columns.includes(label)), ...wholeNumbers];
  return [
    ...plan.ignored
      .filter(({ holdsDates }) => holdsDates)
      .map(({ column }) => ({ settings: { releaseColumn: columnReference(column) }, meaning: 'for vintages' })),
    ...spare.map(({ column }) => ({
      settings: { nameColumns: [...named, columnReference(column)] },
      meaning: 'for separate series',
    })),
  ];
}

export function seriesOfTable(
  table: Table,
  number: number,
  options: SeriesOptions,
): { series: SourceSeries[]; summary: TableSummary } {
  const { settings, report, fileStem } = options;
  const { sheet, plan, title, firstRow, lastRow } = table;
  const stores = table.stores.filter((store) => store.length > 0);
  const summary: TableSummary = {
    number,
    sheet: sheet.name,
    title,
    format: sheet.description,
    layout: plan.layout,
    firstRow,
    lastRow,
    dateColumns: [],
    nameColumns: [],
  };
  if (settings.sheet === undefined && settings.table === undefined && table.listsSheets()) {
    report.note(`Left out table ${number}, which lists the workbook's sheets`);
    return { series: [], summary };
  }
  const orderHint = stores
    .flatMap((store) => [store.dates, store.releases])
    .map((column) => column && provenOrder(column))
    .find(Boolean);
  const hints = { order: orderHint, countsFrom1904: sheet.countsFrom1904 };
  const tableMark = markProvenBy(stores.flatMap((store) => store.values));
  const series: SourceSeries[] = [];
  const calendar = new Calendar();
  for (const { column, reason } of plan.ignored) report.note(`Left out ${describeColumn(column)}, which ${reason}`);
  for (const store of stores) {
    const keys = store.values.length > 0 ? chooseKeys(store, settings, plan.layout === 'across') : undefined;
    for (const { column, texts } of store.labels.filter((label) => !keys?.columns.includes(label))) {
      report.note(`Left out ${describeColumn(column)}, which holds text such as ${quoted(texts.find(Boolean))}`);
    }
    if (!keys) continue;
    const naming = { store, keys, subject: store.block.subject ?? sheet.subject, fileStem, crowded: stores.length > 1 };
    const { name, index } = store.values[0].column;
    const stored = options.knownFrequency(seriesName(naming, 0, name, index, store.values.length === 1));
    const dates = resolveDates(store.dates, settings, { ...hints, frequency: { stated: settings.frequency, stored } });
    const context = { settings, report, tableMark, delimiter: sheet.delimiter, dottedDates: dates.dotted };
    const marks = store.values.map((column) => resolveNumbers(store, column, context));
    summary.dateColumns.push(describeColumn(store.block.date));
    summary.nameColumns.push(...keys.columns.map(({ column }) => describeColumn(column)));
    summary.dateOrder ??= dates.order;
    summary.decimal ??= marks.find(Boolean);
    const remedies = conflictRemedies(store, keys, plan);
    for (const raw of splitIntoSeries({ ...naming, dates, hints, settings, report })) {
      if (raw.values.some((value) => !Number.isNaN(value))) {
        series.push(tidySeries({ ...raw, remedies }, chooseFrequency(raw, dates, calendar, options), calendar));
      } else report.note(`Left out "${raw.name}", which has no values`);
      if (raw.releases)
        summary.releaseColumn = store.block.release ? describeColumn(store.block.release) : 'the headers';
    }
  }
  return { series, summary };
}
