import type { Day, Frequency } from '@leadline/domain';
import { accuracy, auc, balancedAccuracy, brier, calibration } from '@leadline/evaluation';
import type { PointInTimeData } from '../point-in-time-data';
import { mapValues } from '../signals/decisions';
import type { Scoring } from '../signals/kind';

/** The trailing base rate looks back ten years, or 250 observations of a faster series. */
const TRAILING_PERIODS: Record<Frequency, number> = {
  daily: 250,
  weekly: 250,
  monthly: 120,
  quarterly: 40,
  annual: 10,
};

/** How often the values were 1, pulled a little towards a half while they are few. */
function baseRate(values: Float64Array): number {
  let ones = 1;
  for (let cell = 0; cell < values.length; cell++) ones += values[cell];
  return ones / (values.length + 2);
}

/** The naive probabilities that the past of a 0/1 feature or series gave on each date. */
export function naiveProbabilities(data: PointInTimeData, name: string, dates: Day[]): Record<string, number[]> {
  const past = data.onEach(
    dates,
    (snapshot) => [snapshot.column({ kind: 'name', name })],
    ([{ values, frequency }]) => [
      baseRate(values),
      baseRate(values.subarray(-TRAILING_PERIODS[frequency])),
      values.at(-1) ?? NaN,
    ],
  );
  return {
    'base rate': past.map(([whole]) => whole),
    'trailing base rate': past.map(([, trailing]) => trailing),
    never: past.map(() => 0),
    'always yes': past.map(() => 1),
    'same as last': past.map(([, , last]) => last),
  };
}

/** Scores the probabilities whose outcome is not NaN. The first baseline stands in wherever another has no value. */
export function scoreProbabilities(
  dates: Day[],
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

  const summarise = (values: number[]): Scoring['scores'] => ({
    brier: brier(values, actual),
    auc: auc(values, actual),
    accuracy: accuracy(values, actual),
    balancedAccuracy: balancedAccuracy(values, actual),
  });
  const gains = (values: number[]): number[] => values.map((value, at) => -((value - actual[at]) ** 2));
  return {
    scores: summarise(ours),
    baselines: mapValues(theirs, summarise),
    contest: {
      score: 'brier',
      metric: 'mean',
      dates: known(dates),
      actual,
      strategy: gains(ours),
      baselines: mapValues(theirs, gains),
      overlap,
    },
    exhibits: () => ({ calibration: calibration(ours, actual).map((bin) => ({ ...bin })) }),
  };
}
