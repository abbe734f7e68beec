import type { DecisionOf, Exhibit } from '@leadline/domain';
import { simulatePortfolio, type Simulation } from '@leadline/evaluation';
import type { Optimiser, PortfolioProblem } from '@leadline/portfolio';
import type { PointInTimeData } from '../../point-in-time-data';
import { equityExhibit, marketOf, TRADING_DAYS, tradingScores } from '../../trading/market';
import { isUnfit } from '../../unfit';
import { scoreForecasts } from '../forecast/score';
import { byName, daysOf, firstFillDay, mapValues, type ScoredDecision } from '../decisions';
import type { Scoring } from '../kind';
import type { SignalSettings } from '../schema';
import { stanceAt } from './rule';
import type { Choice, Portfolios } from './tobin';

const FRONTIER_POINTS = 25;

export function scoreAllocations(
  rule: SignalSettings<'allocation'>,
  data: PointInTimeData,
  portfolios: Portfolios,
  optimiser: Optimiser,
  decisions: ScoredDecision<DecisionOf<'allocation'>>[],
): Scoring | undefined {
  const dates = daysOf(decisions);
  const choices = portfolios.on(dates).map((choice) => (isUnfit(choice) ? undefined : choice));
  const market = marketOf(data, decisions[decisions.length - 1], rule.riskFree);
  const hold = (weightsOn: (at: number) => Partial<Record<string, number>>): Simulation => {
    const targets = decisions.map((decision, at) => ({
      day: firstFillDay(decision) - 1,
      weights: market.assets.map((asset) => weightsOn(at)[asset] ?? 0),
    }));
    return simulatePortfolio(market, targets, { costBps: rule.costBasisPoints });
  };
  const follow = (stanceOn: (at: number) => 'defensive' | 'offensive'): Simulation =>
    hold((at) => (choices[at] ? byName(choices[at].assets, choices[at][stanceOn(at)].weights) : {}));

  const ours = hold((at) => decisions[at].weights);
  if (ours.days.length < 2) return undefined;
  const onlyListed = (at: number, weightOf: (asset: string) => number): Record<string, number> =>
    byName(choices[at]?.assets ?? [], choices[at]?.assets.map(weightOf) ?? []);
  const theirs: Record<string, Simulation> = {
    'static mix': hold((at) => onlyListed(at, (asset) => ours.meanWeights[market.assets.indexOf(asset)])),
    'always defensive': follow(() => 'defensive'),
    'always offensive': follow(() => 'offensive'),
    'equal weights': hold((at) => onlyListed(at, () => 1 / (choices[at]?.assets.length ?? 1))),
    ...Object.fromEntries(
      data.declaredBaselines(dates).map(([name, values]) => [name, follow((at) => stanceAt(rule, values[at]))]),
    ),
  };
  const last = choices.at(-1);
  const forecasts = scoreForecasts(data, decisions);
  return {
    scores: { ...tradingScores(ours), ...forecasts?.scores },
    baselines: { ...forecasts?.baselines, ...mapValues(theirs, tradingScores) },
    contest: {
      score: 'sharpe',
      metric: 'sharpe',
      strategy: ours.excessReturns,
      baselines: mapValues(theirs, ({ excessReturns }) => excessReturns),
      overlap: 1,
      periodsPerYear: TRADING_DAYS,
    },
    trading: { profits: ours.excessReturns, overlap: 1, simulation: ours },
    exhibits: () => ({
      ...forecasts?.exhibits(),
      equity: equityExhibit({ strategy: ours, ...theirs }),
      frontier: last ? frontierExhibit(optimiser, portfolios.problemOn(dates[dates.length - 1]), last) : [],
    }),
  };
}

function frontierExhibit(
  optimiser: Optimiser,
  problem: PortfolioProblem,
  { assets, defensive, offensive }: Choice,
): Exhibit {
  const { means, covariance } = problem.moments;
  return [
    ...optimiser
      .frontier(problem, FRONTIER_POINTS)
      .map(({ volatility, expectedReturn }) => ({ kind: 'frontier', name: null, volatility, expectedReturn })),
    ...Object.entries({ defensive, offensive }).map(([name, { volatility, expectedReturn }]) => ({
      kind: 'stance',
      name,
      volatility,
      expectedReturn,
    })),
    ...assets.map((name, at) => ({
      kind: 'asset',
      name,
      volatility: Math.sqrt(covariance[at][at]),
      expectedReturn: means[at],
    })),
  ];
}
