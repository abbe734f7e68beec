import type { SignalKind } from '../kind';
import { decidePositions } from './rule';
import { scorePositions } from './score';

export const positionSignal: SignalKind<'position'> = (settings, { data }) => {
  const target = data.compiled.signalTarget;
  if (target?.type !== 'settlement') throw new Error('a position signal needs a settlement target');
  return {
    decide: (predictions) => decidePositions(settings, predictions),
    score: (decisions) => scorePositions(settings, target, data, decisions),
  };
};
