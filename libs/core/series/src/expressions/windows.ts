import { FREQUENCIES, lastDayOf, periodIndex, Refusal, type Frequency } from '@leadline/domain';
import { findCell, makeColumn, type Column } from '../column';

/** Running statistics, by Welford's method, which stays accurate for large values with small changes. */
class Moments {
  count = 0;
  sum = 0;
  mean = 0;
  squares = 0;
  min = Infinity;
  max = -Infinity;
  last = NaN;

  add(value: number): this {
    const step = value - this.mean;
    this.mean += step / ++this.count;
    this.squares += step * (value - this.mean);
    this.sum += value;
    this.min = Math.min(this.min, value);
    this.max = Math.max(this.max, value);
    this.last = value;
    return this;
  }
}

type Statistic = (moments: Moments) => number;
const std: Statistic = ({ squares, count }) => Math.sqrt(squares / (count - 1));

export const STATISTICS = {
  mean: ({ mean }) => mean,
  sum: ({ sum }) => sum,
  min: ({ min }) => min,
  max: ({ max }) => max,
  std,
  zscore: (moments) => (moments.last - moments.mean) / std(moments),
} satisfies Record<string, Statistic>;

function withValues(column: Column, valueOf: (value: number, cell: number) => number): Column {
  const values = new Float64Array(column.values.length);
  for (let cell = 0; cell < values.length; cell++) values[cell] = valueOf(column.values[cell], cell);
  return makeColumn(column, column.periods, values, column.known);
}

/** The cell so many periods earlier, or a negative number. Daily series count observations, so holidays leave no holes. */
function cellBefore(column: Column, cell: number, count: number): number {
  const period = column.periods[cell] - count;
  return column.frequency === 'daily' || column.periods[cell - count] === period
    ? cell - count
    : findCell(column, period);
}

export function lag(column: Column, count: number): Column {
  const { frequency } = column;
  if (frequency === 'daily') return withValues(column, (_, cell) => column.values[cell - count] ?? NaN);
  // A lagged value is there once its new period has ended, even if the series itself is published later.
  const periods = column.periods.map((period) => period + count);
  return {
    ...column,
    periods,
    known: column.known.map((day, cell) => Math.max(day, lastDayOf(periods[cell], frequency))),
  };
}

export function change(compare: (now: number, before: number) => number) {
  return (column: Column, count: number): Column =>
    withValues(column, (now, cell) => {
      const before = cellBefore(column, cell, count);
      return before < 0 ? NaN : compare(now, column.values[before]);
    });
}

export function rolling(statistic: Statistic) {
  return (column: Column, count: number): Column =>
    withValues(column, (_, cell) => {
      const first = cell - count + 1;
      if (first < 0 || cellBefore(column, cell, count - 1) !== first) return NaN;
      const moments = new Moments();
      for (let at = first; at <= cell; at++) moments.add(column.values[at]);
      return statistic(moments);
    });
}

export function expanding(statistic: Statistic) {
  return (column: Column): Column => {
    const moments = new Moments();
    return withValues(column, (value) => statistic(moments.add(value)));
  };
}

export function exponentialMean(column: Column, span: number): Column {
  let mean = column.values[0];
  return withValues(column, (value) => (mean += ((value - mean) * 2) / (span + 1)));
}

/** Summarises each slower period once it is over. A week belongs to the period in which it ends. */
export function downsample(frequency: Frequency, statistic: Statistic) {
  return (column: Column): Column => {
    if (column.periods.length > 0 && FREQUENCIES.indexOf(column.frequency) > FREQUENCIES.indexOf(frequency)) {
      throw new Refusal(`a ${column.frequency} series cannot be made ${frequency}`);
    }
    const slower = column.periods.map((period) => periodIndex(lastDayOf(period, column.frequency), frequency));
    const periods = slower.filter((period, cell) => period !== slower[cell - 1]);
    const [values, known] = [new Float64Array(periods.length), new Int32Array(periods.length)];
    const hasFixedParts = column.frequency !== 'daily' && column.frequency !== 'weekly';
    let { stableFrom } = column;
    let cell = 0;
    periods.forEach((period, row) => {
      const moments = new Moments();
      while (slower[cell] === period) moments.add(column.values[cell++]);
      const [end, lastKnown] = [lastDayOf(period, frequency), column.known[cell - 1]];
      const parts =
        periodIndex(end, column.frequency) - periodIndex(lastDayOf(period - 1, frequency), column.frequency);
      values[row] = hasFixedParts && moments.count < parts ? NaN : statistic(moments);
      // Nothing says which day is a month's last trading day, so the month is complete when its data is due.
      known[row] = hasFixedParts ? lastKnown : Math.max(lastKnown, end + column.lag);
      if (!hasFixedParts && lastKnown > end + column.lag) stableFrom = Math.max(stableFrom, lastKnown);
    });
    const periodLength = lastDayOf(1, frequency) - lastDayOf(0, frequency) + 3;
    return makeColumn(
      { ...column, frequency, stableFrom, shelfLife: column.shelfLife + periodLength },
      periods,
      values,
      known,
    );
  };
}
