import { mean } from '@leadline/evaluation';
import { rankLevels } from '../../targets/rank';
import { presentIn } from '../scaling';
import type { Trial } from '../search';
import { correlation } from './selection';
import type { TrainingSet } from './training-set';

/**
 * Scores a search's candidate by what the strategy would publish, since the training losses of two heads cannot be
 * compared. `predicted` is by row, then by asset.
 */
export function scoreCandidate(
  { targets, outcome }: TrainingSet,
  rows: Int32Array,
  predicted: number[][],
): Pick<Trial, 'loss' | 'hitRate'> {
  if (outcome === 'rank') {
    const actual = (at: number): Float64Array => Float64Array.from(targets, (levels) => levels[rows[at]]);
    return {
      loss: -mean(predicted.map((values, at) => correlation(Float64Array.from(rankLevels(values)), actual(at)))),
    };
  }
  const meanOver = (score: (value: number, actual: number) => number): number => {
    const scores = predicted.flatMap((values, at) =>
      values.map((value, asset) => score(value, targets[asset][rows[at]])),
    );
    return mean(presentIn(Float64Array.from(scores)));
  };
  const loss = meanOver((value, actual) => (value - actual) ** 2);
  if (outcome === 'binary') return { loss };
  return {
    loss,
    hitRate: meanOver((value, actual) => (Number.isNaN(actual) ? NaN : Number(value > 0 === actual > 0))),
  };
}
