import { simulate } from '@leadline/evaluation';
import { readMarket } from '../../trading/market';
import { firstFillDay } from '../decisions';
import type { SignalKind } from '../kind';
import { listPortfolios } from './portfolio';
import { decideRankings } from './rule';
import { scoreRankings } from './score';

export const rankingSignal: SignalKind<'ranking'> = (settings, { data }) => {
  const target = data.compiled.signalTarget;
  if (target?.type !== 'rank' && target?.type !== 'return')
    throw new Error('a ranking signal needs a rank or a return target');
  return {
    decide: decideRankings,
    score: (decisions) => scoreRankings(settings, target, data, decisions),
    trade(decisions, view) {
      const targets = listPortfolios(data, decisions).map(({ decision, weights }) => ({
        from: firstFillDay(decision),
        exposures: weights,
      }));
      return simulate(readMarket(view, data.setup.assets), targets, { costBasisPoints: settings.costBasisPoints });
    },
  };
};
