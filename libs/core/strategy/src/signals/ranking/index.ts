import type { SignalKind } from '../kind';
import { decideRankings } from './rule';
import { scoreRankings } from './score';

export const rankingSignal: SignalKind<'ranking'> = (settings, { data }) => {
  const target = data.setup.strategy.network?.target;
  if (target?.type !== 'rank') throw new Error('a ranking signal needs a rank target');
  return {
    decide: decideRankings,
    score: (decisions) => scoreRankings(settings, target.horizon, data, decisions),
  };
};
