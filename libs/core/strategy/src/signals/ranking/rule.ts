import type { DecisionOf } from '@leadline/domain';
import type { Prediction } from '../../predictions';
import { levelsOf } from '../../targets/rank';
import { byName, datesOf } from '../decisions';

export function decideRankings(predictions: Prediction[]): DecisionOf<'ranking'>[] {
  return predictions.map((prediction) => {
    const { names, values } = prediction;
    return {
      ...datesOf(prediction),
      type: 'ranking',
      ranks: byName(
        names,
        levelsOf(values).map((level) => names.length - level),
      ),
      scores: byName(names, values),
    };
  });
}
