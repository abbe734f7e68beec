import { Refusal } from '@leadline/domain';

export interface SequentialTest {
  winner: 'first' | 'second' | 'undecided';
  /** How many rows were read before a bound was crossed; all of them when undecided. */
  rows: number;
  /** The first model's log-likelihood less the second's, over those rows. */
  logRatio: number;
  /** The second model wins at or below this. */
  lowerBound: number;
  /** The first model wins at or above this. */
  upperBound: number;
}

/**
 * Wald's sequential probability ratio test on two models' one-step predictive log-likelihoods. `alpha` bounds the chance
 * of choosing the second when the first is true, and `beta` the reverse, on rows that neither model was fitted to.
 */
export function sequentialTest(
  first: ArrayLike<number>,
  second: ArrayLike<number>,
  { alpha = 0.05, beta = 0.05 }: { alpha?: number; beta?: number } = {},
): SequentialTest {
  if (!(alpha > 0 && beta > 0 && alpha + beta < 1)) {
    throw new Refusal(`alpha and beta must be above 0 and sum to less than 1, not ${alpha} and ${beta}.`);
  }
  if (first.length !== second.length) {
    throw new Refusal(`Both models must be scored on the same rows, not on ${first.length} and ${second.length}.`);
  }
  const bounds = { lowerBound: Math.log(alpha / (1 - beta)), upperBound: Math.log((1 - alpha) / beta) };
  let logRatio = 0;
  for (let row = 0; row < first.length; row++) {
    logRatio += first[row] - second[row];
    if (logRatio >= bounds.upperBound) return { winner: 'first', rows: row + 1, logRatio, ...bounds };
    if (logRatio <= bounds.lowerBound) return { winner: 'second', rows: row + 1, logRatio, ...bounds };
  }
  return { winner: 'undecided', rows: first.length, logRatio, ...bounds };
}
