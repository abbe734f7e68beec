import { didYouMean, firstDayOf, periodIndex, Refusal, type Frequency, type SourceSeries } from '@leadline/domain';
import type { Observations } from '@leadline/hmm';

/** Series side by side, one row for each period. */
export interface Panel extends Observations {
  names: string[];
  frequency: Frequency;
  periods: Int32Array;
}

export function chooseColumns(all: SourceSeries[], wanted?: string[]): SourceSeries[] {
  const names = all.map(({ name }) => name);
  const chosen = (wanted ?? names).map((name) => {
    const found = all.find((series) => series.name === name);
    if (found) return found;
    throw new Refusal(
      `it has no column "${name}".${didYouMean(name, names) || ` It has ${names.slice(0, 20).join(', ')}.`}`,
    );
  });
  const other = chosen.find(({ frequency }) => frequency !== chosen[0].frequency);
  if (!other) return chosen;
  const [first, second] = [chosen[0], other].map(({ name, frequency }) => `"${name}" is ${frequency}`);
  throw new Refusal(`${first} but ${second}. Choose columns of one frequency with --columns.`);
}

/** Of a series with vintages, each period takes its last. */
export function toPanel(series: SourceSeries[]): Panel {
  const { frequency } = series[0];
  const periods = periodsOf(series, frequency);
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
function periodsOf(series: SourceSeries[], frequency: Frequency): Int32Array {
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

/** Numbers the distinct values from 0, lowest first. */
export function toCodes(panel: Panel): { data: Panel; symbols: number[] } {
  const fraction = panel.values.findIndex((value) => value % 1 !== 0 && !Number.isNaN(value));
  if (fraction >= 0) {
    const name = panel.names[fraction % panel.columns];
    throw new Refusal(`"${name}" holds ${panel.values[fraction]}, but categories must be whole numbers. Bin it first.`);
  }
  const symbols = [...new Set(panel.values)].filter((value) => !Number.isNaN(value)).sort((a, b) => a - b);
  const codes = new Map(symbols.map((symbol, code) => [symbol, code]));
  return { data: { ...panel, values: panel.values.map((value) => codes.get(value) ?? NaN) }, symbols };
}
