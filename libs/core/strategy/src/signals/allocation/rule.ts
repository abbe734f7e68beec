import type { DecisionOf } from '@leadline/domain';
import type { Prediction } from '../../predictions';
import { isUnfit, type Unfit } from '../../unfit';
import { byName, asOfAndPeriod } from '../decisions';
import type { SignalSettings } from '../schema';
import { CASH, type Portfolios } from './tobin';

export function stanceAt(rule: SignalSettings<'allocation'>, probability: number): 'defensive' | 'offensive' {
  return probability > rule.defensiveAbove ? 'defensive' : 'offensive';
}

export function decideAllocations(
  rule: SignalSettings<'allocation'>,
  portfolios: Portfolios,
  predictions: Prediction[],
): (DecisionOf<'allocation'> | Unfit)[] {
  return portfolios.on(predictions.map(({ date }) => date)).map((choice, at) => {
    if (isUnfit(choice)) return choice;
    const { names, values } = predictions[at];
    const probability = values[rule.state === undefined ? 0 : names.indexOf(rule.state)];
    const stance = stanceAt(rule, probability);
    const { weights, cash, note } = choice[stance];
    return {
      ...asOfAndPeriod(predictions[at]),
      type: 'allocation',
      stance,
      probability,
      weights: { ...byName(choice.assets, weights), [CASH]: cash },
      ...(note && { note }),
    };
  });
}
