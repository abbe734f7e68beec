import type { DecisionOf } from '@leadline/domain';
import type { PointInTimeData } from '../../point-in-time-data';
import { firstOfEachPeriod } from '../decisions';

const CLOSES_PER_DECISION = { day: 1, week: 5, month: 21, quarter: 63, year: 252 };

/** How many decisions one horizon spans. The portfolio is traded once in so many. */
export function decisionsPerHorizon({ setup }: PointInTimeData, horizon: number): number {
  return Math.ceil(horizon / CLOSES_PER_DECISION[setup.strategy.decide.every]);
}

/** Equal weights in the best third of the ranked assets. Those that tie for a place share it. */
export function bestThird(everyAsset: string[], ranked: string[], scores: number[]): number[] {
  const cut = scores.toSorted((a, b) => b - a)[Math.ceil(ranked.length / 3) - 1];
  const held = ranked.filter((_, asset) => scores[asset] >= cut);
  return everyAsset.map((asset) => Number(held.includes(asset)) / held.length);
}

/** The decisions that are traded, each with its weights in the order of the assets. */
export function listPortfolios<Ranking extends DecisionOf<'ranking'>>(
  data: PointInTimeData,
  decisions: Ranking[],
): { decision: Ranking; weights: number[] }[] {
  const target = data.compiled.signalTarget;
  const stride = decisionsPerHorizon(data, target && 'horizon' in target ? target.horizon : 1);
  return firstOfEachPeriod(decisions)
    .filter((_, at) => at % stride === 0)
    .map((decision) => ({
      decision,
      weights: bestThird(data.setup.assets, Object.keys(decision.scores), Object.values(decision.scores)),
    }));
}
