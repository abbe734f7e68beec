import type { DecisionOf } from '@leadline/domain';
import type { Prediction } from '../../predictions';
import { asOfAndPeriod } from '../decisions';

export function decideForecasts(predictions: Prediction[]): DecisionOf<'forecast'>[] {
  return predictions.map((prediction) => ({
    ...asOfAndPeriod(prediction),
    type: 'forecast',
    probability: prediction.values[0],
  }));
}
