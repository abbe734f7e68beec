// Every log-density here is linear in a row's features (1, x, x x'), and every sufficient statistic is a weighted sum
// of them. A run is two i32: its number of rows, and the pattern whose coefficients and moments they share.
import { multiply, wholeBlocks } from './multiply';
import { at } from './simd';

/** values (rows x columns) -> out (rows x features): 1, each x, then each product in the lower triangle or diagonal. */
export function expandFeatures(values: usize, rows: i32, columns: i32, diagonal: bool, out: usize): void {
  for (let row = 0; row < rows; row++, values = at(values, columns)) {
    store<f64>(out, 1);
    const linear = out + 8;
    out = at(linear, columns);
    for (let a = 0; a < columns; a++) {
      const x = load<f64>(at(values, a));
      store<f64>(at(linear, a), x);
      for (let b = diagonal ? a : 0; b <= a; b++, out += 8) store<f64>(out, x * load<f64>(at(values, b)));
    }
  }
}

/** out (rows x width) += features (rows x count) coefficients[pattern] (count x width) */
export function projectFeatures(
  runs: usize,
  runCount: i32,
  features: usize,
  count: i32,
  coefficients: usize,
  out: usize,
  width: i32,
): void {
  for (const end = at(runs, runCount); runs < end; runs += 8) {
    const rows = load<i32>(runs);
    const table = at(coefficients, load<i32>(runs, 4) * count * width);
    inline.always(multiply(out, features, count << 3, 8, table, rows, count, width));
    features = at(features, rows * count);
    out = at(out, rows * width);
  }
}

/** moments[pattern] (count x width, and three spare rows) += features' (count x rows) weights (rows x width) */
export function accumulateMoments(
  runs: usize,
  runCount: i32,
  features: usize,
  count: i32,
  moments: usize,
  weights: usize,
  width: i32,
): void {
  for (const end = at(runs, runCount); runs < end; runs += 8) {
    const rows = load<i32>(runs);
    const table = at(moments, load<i32>(runs, 4) * (count + 3) * width);
    inline.always(multiply(table, features, 8, count << 3, weights, wholeBlocks(count), rows, width));
    features = at(features, rows * count);
    weights = at(weights, rows * width);
  }
}
