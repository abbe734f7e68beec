import type { SignalKind } from '../kind';
import { decideEstimates } from './rule';
import { scoreEstimates } from './score';

export const estimateSignal: SignalKind<'estimate'> = (_, { data }) => {
  const target = data.compiled.signalTarget;
  if (!target || !('of' in target)) throw new Error('an estimate needs a value or next target');
  return {
    decide: (predictions) => decideEstimates(data, target, predictions),
    score: (decisions) => scoreEstimates(data, target, decisions),
  };
};
