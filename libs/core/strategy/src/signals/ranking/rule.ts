import type { DecisionOf } from '@leadline/domain';
import type { Prediction } from '../../predictions';
import { byName, asOfAndPeriod } from '../decisions';

/** An asset's rank is one more than the number that score higher, so equal scores share a rank. */
export function decideRankings(predictions: Prediction[]): DecisionOf<'ranking'>[] {
  return predictions.map((prediction) => {
    const { names, values } = prediction;
    const ranks = values.map((value) => 1 + values.filter((other) => other > value).length);
    return {
      ...asOfAndPeriod(prediction),
      type: 'ranking',
      ranks: byName(names, ranks),
      scores: byName(names, values),
    };
  });
}
