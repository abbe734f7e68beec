import { Refusal } from '@leadline/domain';
import { cholesky, filled, solve, tabulate, zeros, type Matrix } from './matrix';
import { columnName, presentValues } from './observations';
import { regress } from './regression';
import type { Observations } from './types';

/** Dickey and Fuller's critical value at 1%, with a constant. */
const UNIT_ROOT_CRITICAL = -3.43;
const MIN_ROWS_TO_JUDGE = 20;
/** A column is redundant when the others leave less than this share of its variance unexplained. */
const REDUNDANT_BELOW = 1e-9;

interface Stationarity {
  /** The share of the variance that a straight line through time explains. */
  trendShare: number;
  /** The slope of each value on the one before it. */
  autocorrelation: number;
  /** The t-statistic of that slope against 1. */
  dickeyFuller: number;
  verdict: 'stationary' | 'trending' | 'wandering';
}

/** One entry for each column. */
function stationarity(data: Observations): Stationarity[] {
  return tabulate(data.columns, (column) => {
    const values = presentValues(data, column);
    const count = values.length - 1;
    const time = new Float64Array(values.length);
    for (let row = 0; row < time.length; row++) time[row] = row;
    const trendShare = regress(time, values).explained;
    const lagged = regress(values.subarray(0, count), values.subarray(1));
    const dickeyFuller = (lagged.slope - 1) / lagged.standardError;
    const wanders = lagged.slope > 0.9 && !(dickeyFuller < UNIT_ROOT_CRITICAL);
    const judged = trendShare > 0.4 ? 'trending' : wanders ? 'wandering' : 'stationary';
    const verdict = values.length < MIN_ROWS_TO_JUDGE ? 'stationary' : judged;
    return { trendShare, autocorrelation: lagged.slope, dickeyFuller, verdict };
  });
}

export function stationarityWarnings(data: Observations): string[] {
  return stationarity(data).flatMap(({ verdict, trendShare, autocorrelation }, column) => {
    if (verdict === 'stationary') return [];
    const sign =
      verdict === 'trending'
        ? `a trend explains ${Math.round(100 * trendShare)}% of its variance`
        : `it wanders like a random walk (autocorrelation ${autocorrelation.toFixed(2)})`;
    const name = columnName(data, column);
    return `Input ${name} looks non-stationary: ${sign}. The states may be eras, not regimes that recur; use its changes.`;
  });
}

/** Refuses a standardised column that repeats or combines others: it would count the same evidence twice. */
export function refuseRedundantColumns(data: Observations): void {
  const all = tabulate(data.columns, (column) => column);
  if (data.columns < 2 || refuseAmong(data, all) === data.rows) return;
  // Gaps in a third column must not hide a pair.
  for (const a of all) for (let b = 0; b < a; b++) refuseAmong(data, [b, a]);
}

/** Judges by the rows that have all of the chosen columns, and returns their number. */
function refuseAmong(data: Observations, chosen: number[]): number {
  const { moments, rows } = boundedMoments(data, chosen);
  if (rows < 2 * moments.length + 2) return rows;
  const lower = cholesky(moments, 1e-300);
  for (let last = 2; last < moments.length; last++) {
    const variance = moments[last][last] - moments[last][0] ** 2 / moments[0][0];
    if (!(lower[last][last] ** 2 < REDUNDANT_BELOW * variance && variance > 1e-6 * moments[last][last])) continue;
    const weights = solve(moments.slice(0, last), moments[last].slice(0, last), 1e-300).slice(1);
    const sources = chosen
      .filter((_, index) => Math.abs(weights[index]) > 1e-4)
      .map((column) => columnName(data, column));
    const relation = sources.length > 1 ? 'is a linear combination of' : 'duplicates';
    throw new Refusal(
      `Input ${columnName(data, chosen[last - 1])} ${relation} ${sources.join(' and ')}. Leave one out.`,
    );
  }
  return rows;
}

/** Lower triangle of the moments of (1, x). Long rows are shrunk, which keeps every linear relation but no outlier. */
function boundedMoments({ values, rows, columns }: Observations, chosen: number[]): { moments: Matrix; rows: number } {
  const size = chosen.length + 1;
  const moments = zeros(size, size);
  const x = filled(size, 1);
  let complete = 0;
  for (let row = 0; row < rows; row++) {
    let length = 1;
    for (let a = 1; a < size; a++) length += (x[a] = values[row * columns + chosen[a - 1]]) ** 2;
    if (Number.isNaN(length)) continue;
    complete++;
    for (let a = 0; a < size; a++) {
      const weighted = x[a] / length;
      for (let b = 0; b <= a; b++) moments[a][b] += weighted * x[b];
    }
  }
  return { moments, rows: complete };
}
