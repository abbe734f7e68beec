import { formatDay, type SourceSeries } from '@leadline/domain';
import type { Reading } from '@leadline/feeds';
import { table } from '../output';

const ORDERS = { dmy: 'day first', mdy: 'month first', ymd: 'year first' };

function describeTable(summary: Reading['tables'][number], at: number): string {
  const {
    sheet,
    title,
    format,
    layout,
    firstRow,
    lastRow,
    dateColumns,
    nameColumns,
    releaseColumn,
    dateOrder,
    decimal,
  } = summary;
  const place = [sheet && `in "${sheet}"`, `rows ${firstRow} to ${lastRow}`, title && `under "${title}"`];
  const periods = layout === 'across' ? 'across the header' : `in ${dateColumns.join(', ') || 'no column'}`;
  const facts = [
    `read as ${format}`,
    `periods ${periods}${dateOrder ? `, ${ORDERS[dateOrder]}` : ''}`,
    nameColumns.length > 0 && `series named by ${nameColumns.join(', ')}`,
    releaseColumn && `release dates in ${releaseColumn}`,
    decimal && `decimal ${decimal}`,
  ];
  return [`Table ${at + 1}: ${place.filter(Boolean).join(', ')}`, ...facts.filter(Boolean)].join('\n  ');
}

export function summariseSeries({ name, frequency, periods, values, releases }: SourceSeries): {
  name: string;
  frequency: string;
  periods: number;
  vintages: number | null;
  first: { period: string; value: number };
  last: { period: string; value: number };
} {
  // The newest row of each period, unless that vintage dropped it.
  const isCurrent = (at: number): boolean => periods[at] !== periods[at + 1] && !Number.isNaN(values[at]);
  const observation = (at: number): { period: string; value: number } => ({
    period: formatDay(periods[Math.max(0, at)]),
    value: values[Math.max(0, at)],
  });
  return {
    name,
    frequency,
    periods: periods.reduce((count, _, at) => count + Number(isCurrent(at)), 0),
    vintages: releases ? new Set(releases).size : null,
    first: observation(periods.findIndex((_, at) => isCurrent(at))),
    last: observation(periods.findLastIndex((_, at) => isCurrent(at))),
  };
}

export function describeSeries(series: SourceSeries[]): string {
  return table(
    ['series', 'frequency', 'periods', 'vintages', 'first', 'value', 'last', 'value'],
    series
      .map(summariseSeries)
      .map(({ name, frequency, periods, vintages, first, last }) => [
        ...[name, frequency, periods, vintages],
        ...[first, last].flatMap(({ period, value }) => [period, String(value)]),
      ]),
  );
}

export function describeLeftOut({ leftOut, leftOutCount, notes }: Reading): string[] {
  const rows = leftOut.map(({ sheet, row, reason, text }) => {
    const start = text.length > 70 ? `${text.slice(0, 69)}…` : text;
    return `Left out row ${row}${sheet ? ` of "${sheet}"` : ''}, which ${reason}: ${start}`;
  });
  return [
    ...rows,
    ...(leftOutCount > rows.length ? [`Left out ${leftOutCount - rows.length} more rows`] : []),
    ...notes,
  ];
}

export function describeReading(reading: Reading): string {
  const leftOut = describeLeftOut(reading).join('\n') || 'Nothing was left out.';
  return [reading.tables.map(describeTable).join('\n'), describeSeries(reading.series), leftOut].join('\n\n');
}
