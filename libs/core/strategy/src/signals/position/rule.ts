import { periodIndex, type DecisionOf } from '@leadline/domain';
import { quarterLabel } from '@leadline/series';
import type { Prediction } from '../../predictions';
import { daysOfQuarter } from '../../targets/settlement';
import { datesOf } from '../decisions';
import type { SignalSettings } from '../schema';

/** The cost of trading one day of a lot at the price. */
export function tradingCost(rule: SignalSettings<'position'>, price: number): number {
  return (Math.abs(price) * rule.costBasisPoints) / 10_000;
}

export function decidePositions(rule: SignalSettings<'position'>, predictions: Prediction[]): DecisionOf<'position'>[] {
  return predictions.map((prediction) => {
    const {
      price = NaN,
      values: [forShort],
    } = prediction;
    const quarter = periodIndex(prediction.period, 'quarterly');
    const net = Math.abs(forShort) - tradingCost(rule, price) * daysOfQuarter(quarter);
    const side = net <= rule.flatWithin ? 'flat' : forShort > 0 ? 'short' : 'long';
    return {
      ...datesOf(prediction),
      type: 'position',
      side,
      contract: quarterLabel(quarter),
      price,
      expectedProfit: side === 'flat' ? 0 : net,
    };
  });
}
