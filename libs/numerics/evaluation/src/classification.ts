import { mean, mse, ranks, requireAligned, type Values } from './statistics';

export interface CalibrationBin {
  /** The bin holds probabilities above `from`, up to `to`; the first holds 0 too. */
  from: number;
  to: number;
  count: number;
  meanProbability: number;
  /** The share of its outcomes that were 1. */
  frequency: number;
}

/** The values whose outcome was 0, and those whose outcome was 1. */
function byOutcome(values: Values, outcomes: Values): [number[], number[]] {
  requireAligned(values, outcomes);
  const groups: [number[], number[]] = [[], []];
  for (let index = 0; index < values.length; index++) {
    const outcome = outcomes[index];
    if (outcome !== 0 && outcome !== 1) throw new RangeError(`An outcome must be 0 or 1, not ${outcome}`);
    groups[outcome].push(values[index]);
  }
  return groups;
}

/** The chance that a 1 scores above a 0, ties counting half. NaN unless both outcomes occur. */
export function auc(scores: Values, outcomes: Values): number {
  requireAligned(scores);
  const [zeros, ones] = byOutcome(ranks(scores), outcomes);
  return zeros.length === 0 ? NaN : (mean(ones) - (ones.length + 1) / 2) / zeros.length;
}

export function brier(probabilities: Values, outcomes: Values): number {
  return mse(probabilities, outcomes);
}

/** A probability above one half calls a 1, so calls of 0 and 1 may be given as they are. */
function hits(probabilities: Values, outcomes: Values): number[][] {
  return byOutcome(probabilities, outcomes).map((group, outcome) =>
    group.map((probability) => Number(Number(probability > 0.5) === outcome)),
  );
}

export function accuracy(probabilities: Values, outcomes: Values): number {
  return mean(hits(probabilities, outcomes).flat());
}

/** The mean of the accuracy on 0s and on 1s. NaN unless both occur. */
export function balancedAccuracy(probabilities: Values, outcomes: Values): number {
  return mean(hits(probabilities, outcomes).map(mean));
}

/** Bins of equal width, without the empty ones. */
export function calibration(probabilities: Values, outcomes: Values, bins = 10): CalibrationBin[] {
  const groups = byOutcome(probabilities, outcomes);
  return Array.from({ length: bins }, (_, bin) => {
    const [from, to] = [bin / bins, (bin + 1) / bins];
    const [zeros, ones] = groups.map((group) =>
      group.filter((probability) => (probability > from || bin === 0) && (probability <= to || bin === bins - 1)),
    );
    const count = zeros.length + ones.length;
    return { from, to, count, meanProbability: mean(zeros.concat(ones)), frequency: ones.length / count };
  }).filter(({ count }) => count > 0);
}
