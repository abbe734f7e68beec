import type { SignalKind } from '../kind';
import { decideRankings } from './rule';
import { scoreRankings } from './score';

export const rankingSignal: SignalKind<'ranking'> = (settings, { data }) => {
  const target = data.compiled.signalTarget;
  if (target?.type !== 'rank' && target?.type !== 'return')
    throw new Error('a ranking signal needs a rank or a return target');
  return {
    decide: decideRankings,
    score: (decisions) => scoreRankings(settings, target.horizon, data, decisions),
  };
};
