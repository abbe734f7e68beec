import { accuracy, auc, balancedAccuracy, brier, calibration } from '@leadline/evaluation';
import type { Column } from '@leadline/series';
import { mapValues } from '../signals/decisions';
import type { Scoring } from '../signals/kind';

/** How often a 0/1 column has been 1, pulled a little towards a half while it is short. */
export function baseRate({ values }: Column): number {
  let ones = 1;
  for (let cell = 0; cell < values.length; cell++) ones += values[cell];
  return ones / (values.length + 2);
}

/** Scores the probabilities whose outcome is not NaN. The first baseline stands in wherever another has no value. */
export function scoreProbabilities(
  probabilities: number[],
  outcomes: number[],
  naive: Record<string, number[]>,
  overlap: number,
): Scoring | undefined {
  const known = (values: number[]): number[] => values.filter((_, at) => !Number.isNaN(outcomes[at]));
  const [ours, actual] = [known(probabilities), known(outcomes)];
  if (actual.length === 0) return undefined;
  const [fallback] = Object.values(naive);
  const theirs = mapValues(naive, (values) =>
    known(values.map((value, at) => (Number.isNaN(value) ? fallback[at] : Math.min(1, Math.max(0, value))))),
  );

  const scoresOf = (values: number[]): Scoring['scores'] => ({
    brier: brier(values, actual),
    auc: auc(values, actual),
    accuracy: accuracy(values, actual),
    balancedAccuracy: balancedAccuracy(values, actual),
  });
  const gains = (values: number[]): number[] => values.map((value, at) => -((value - actual[at]) ** 2));
  return {
    scores: scoresOf(ours),
    baselines: mapValues(theirs, scoresOf),
    contest: { score: 'brier', metric: 'mean', strategy: gains(ours), baselines: mapValues(theirs, gains), overlap },
    exhibits: () => ({ calibration: calibration(ours, actual).map((bin) => ({ ...bin })) }),
  };
}
