import type { DecisionOf } from '@leadline/domain';
import type { PointInTimeData } from '../../point-in-time-data';
import type { Prediction } from '../../predictions';
import { unfit, type Unfit } from '../../unfit';
import { asOfAndPeriod } from '../decisions';
import { computeQuantiles, gatherIntervalBasis } from './intervals';
import type { EstimateTarget } from './target';

export function decideEstimates(
  data: PointInTimeData,
  target: EstimateTarget,
  predictions: Prediction[],
): (DecisionOf<'estimate'> | Unfit)[] {
  const asked = predictions.map(({ date, period }) => ({ date, period }));
  const values = predictions.map((prediction) => prediction.values[0]);
  const basis = gatherIntervalBasis(data, target, asked, asked.at(-1)?.date ?? -Infinity);
  return computeQuantiles(basis, values).map((quantiles, at) =>
    Object.values(quantiles).every(Number.isFinite)
      ? { ...asOfAndPeriod(predictions[at]), type: 'estimate', value: values[at], quantiles }
      : unfit(`the estimate of ${target.of} is not above zero, and logChange needs that. Write learn: change`),
  );
}
