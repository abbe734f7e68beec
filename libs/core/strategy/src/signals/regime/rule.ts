import type { DecisionOf } from '@leadline/domain';
import type { Prediction } from '../../predictions';
import { byName, asOfAndPeriod } from '../decisions';
import type { SignalSettings } from '../schema';
import { applyHysteresis } from './hysteresis';

export function decideRegimes(rule: SignalSettings<'regime'>, predictions: Prediction[]): DecisionOf<'regime'>[] {
  const readings = predictions.map(({ period, names, values }) => ({
    period,
    probability: values[names.indexOf(rule.state)],
  }));
  const calls = applyHysteresis(rule, readings);
  return predictions.map((prediction, at) => {
    const probabilities = byName(prediction.names, prediction.values);
    const [likeliestOther] = prediction.names
      .filter((name) => name !== rule.state)
      .sort((a, b) => probabilities[b] - probabilities[a]);
    return {
      ...asOfAndPeriod(prediction),
      type: 'regime',
      state: calls[at] ? rule.state : likeliestOther,
      probabilities,
    };
  });
}
