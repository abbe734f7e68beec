import { firstDayOf, periodIndex, type Frequency, type SourceSeries } from '@leadline/domain';

/** Series of one frequency side by side, with one row for each period. */
export interface Panel {
  /** Rows by columns, row after row, with NaN for a missing cell. */
  values: Float64Array;
  rows: number;
  columns: number;
  names: string[];
  frequency: Frequency;
  periods: Int32Array;
}

/** Where a series has vintages, each period takes its last value. */
export function toPanel(series: SourceSeries[]): Panel {
  const { frequency } = series[0];
  const periods = listPeriods(series, frequency);
  const values = new Float64Array(periods.length * series.length).fill(NaN);
  series.forEach((one, column) => {
    for (let index = 0, row = 0; index < one.periods.length; index++) {
      while (periods[row] < one.periods[index]) row++;
      values[row * series.length + column] = one.values[index];
    }
  });
  return {
    values,
    rows: periods.length,
    columns: series.length,
    names: series.map(({ name }) => name),
    frequency,
    periods,
  };
}

/** A month that no column has is a missing row, while a day that none has is a holiday. */
function listPeriods(series: SourceSeries[], frequency: Frequency): Int32Array {
  const first = series.reduce((least, { periods }) => Math.min(least, periods[0]), Infinity);
  const last = series.reduce((most, { periods }) => Math.max(most, periods[periods.length - 1]), -Infinity);
  const start = periodIndex(first, frequency);
  const all = new Int32Array(periodIndex(last, frequency) - start + 1).map((_, row) =>
    firstDayOf(start + row, frequency),
  );
  if (frequency !== 'daily') return all;
  const open = new Uint8Array(all.length);
  for (const { periods } of series) for (const day of periods) open[day - first] = 1;
  return all.filter((_, row) => open[row] === 1);
}
