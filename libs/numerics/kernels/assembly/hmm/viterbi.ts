import { at } from './simd';

/**
 * Writes the likeliest state of each row to `path` (i32). `scores` (rows x width) comes in as log-likelihoods, with the
 * log of the initial distribution added to the first row. `origins` is room for an i32 per score.
 */
export function viterbi(
  scores: usize,
  logTransitions: usize,
  origins: usize,
  path: usize,
  rows: i32,
  states: i32,
  histories: i32,
  width: i32,
): void {
  for (let row = 1; row < rows; row++) {
    const before = at(scores, (row - 1) * width);
    for (let to = 0, cell = row * width; to < states; to++) {
      for (let kept = 0; kept < histories; kept++, cell++) {
        const newest = histories == 1 ? 0 : (kept * states) / histories;
        let best = -Infinity;
        let origin = 0;
        for (let oldest = 0; oldest < states; oldest++) {
          const from = histories == 1 ? oldest : newest;
          const score =
            load<f64>(at(before, kept * states + oldest)) + load<f64>(at(logTransitions, from * width + to));
          if (score <= best) continue;
          best = score;
          origin = kept * states + oldest;
        }
        store<f64>(at(scores, cell), load<f64>(at(scores, cell)) + best);
        store<i32>(origins + (cell << 2), origin);
      }
    }
  }
  const final = at(scores, (rows - 1) * width);
  let chosen = 0;
  for (let other = 1; other < states * histories; other++) {
    if (load<f64>(at(final, other)) > load<f64>(at(final, chosen))) chosen = other;
  }
  for (let row = rows - 1; row >= 0; row--) {
    store<i32>(path + (row << 2), chosen / histories);
    chosen = load<i32>(origins + ((row * width + chosen) << 2));
  }
}
