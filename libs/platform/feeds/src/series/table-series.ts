import {
  formatDay,
  periodStart,
  Refusal,
  type Frequency,
  type ReadSettings,
  type SourceSeries,
} from '@leadline/domain';
import { quoted } from '../cells/cell';
import type { DateOrder } from '../cells/dates';
import type { DecimalMark } from '../cells/numbers';
import { describeColumn } from '../tables/plan';
import type { Report } from '../tables/report';
import type { Table } from '../tables/table';
import { Calendar, distinctDays, finishDraft } from './draft';
import { draftsOf, type DatedDraft } from './drafts';
import { chooseKeys } from './keys';
import { provenOrder, resolveDates, type ResolvedDates } from './resolve-dates';
import { markProvenBy, resolveNumbers } from './resolve-numbers';

/** What was understood of one table. */
export interface TableSummary {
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
  draft: DatedDraft,
  dates: ResolvedDates,
  calendar: Calendar,
  options: SeriesOptions,
): Frequency {
  if (options.settings.frequency) return options.settings.frequency;
  const days = distinctDays(draft.days);
  if (days.length >= TELLING_DATES) return calendar.frequencyOf(days);
  const known = options.knownFrequency(draft.name);
  if (known && new Set(Array.from(days, (day) => periodStart(day, known))).size === days.length) return known;
  if (draft.precision !== 'daily' && days.length < 3) return draft.precision;
  const telling = days.length === 3 ? days : distinctDays(dates.days);
  if (telling.length > 1) return calendar.frequencyOf(telling);
  throw new Refusal(
    `"${draft.name}" has only the date ${formatDay(days[0])}, which does not show how often it comes. Set \`frequency\``,
  );
}

export function seriesOfTable(table: Table, options: SeriesOptions): { series: SourceSeries[]; summary: TableSummary } {
  const { settings, report, fileStem } = options;
  const { sheet, plan, title, firstRow, lastRow } = table;
  const stores = table.stores.filter((store) => store.length > 0);
  const summary: TableSummary = {
    sheet: sheet.name,
    title,
    format: sheet.description,
    layout: plan.layout,
    firstRow,
    lastRow,
    dateColumns: [],
    nameColumns: [],
  };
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
    const dates = resolveDates(store.dates, settings, hints);
    const context = { settings, report, tableMark, delimiter: sheet.delimiter, dottedDates: dates.dotted };
    const marks = store.values.map((column) => resolveNumbers(store, column, context));
    summary.dateColumns.push(describeColumn(store.block.date));
    summary.nameColumns.push(...keys.columns.map(({ column }) => describeColumn(column)));
    summary.dateOrder ??= dates.order;
    summary.decimal ??= marks.find(Boolean);
    const subject = store.block.subject ?? sheet.subject;
    for (const draft of draftsOf({
      store,
      keys,
      dates,
      subject,
      fileStem,
      crowded: stores.length > 1,
      hints,
      settings,
      report,
    })) {
      if (draft.values.some((value) => !Number.isNaN(value))) {
        series.push(finishDraft(draft, chooseFrequency(draft, dates, calendar, options), calendar));
      } else report.note(`Left out "${draft.name}", which has no values`);
      if (draft.releases)
        summary.releaseColumn = store.block.release ? describeColumn(store.block.release) : 'the headers';
    }
  }
  return { series, summary };
}
