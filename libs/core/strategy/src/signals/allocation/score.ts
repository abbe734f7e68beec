import type { DecisionOf, Exhibit } from '@leadline/domain';
import { measurePerformance, simulate, type Market, type Simulation } from '@leadline/evaluation';
import type { Optimiser, PortfolioProblem } from '@leadline/portfolio';
import type { PointInTimeData } from '../../point-in-time-data';
import { equityExhibit } from '../../trading/exhibits';
import { loadMarket } from '../../trading/market';
import { isUnfit } from '../../unfit';
import { scoreForecasts } from '../forecast/score';
import { byName, decisionDays, firstFillDay, joinBaselines, mapValues, type ScoredDecision } from '../decisions';
import type { Scoring } from '../kind';
import type { SignalSettings } from '../schema';
import { stanceAt } from './rule';
import type { Choice, Portfolios } from './tobin';

const FRONTIER_POINTS = 25;

type WeightsOn = (at: number) => Partial<Record<string, number>>;

/** Follows the decisions' weights, or other weights on the same dates. */
export function tradeAllocations(
  { costBasisPoints }: SignalSettings<'allocation'>,
  market: Market,
  decisions: ScoredDecision<DecisionOf<'allocation'>>[],
  weightsOn: WeightsOn = (at) => decisions[at].weights,
): Simulation {
  const targets = decisions.map((decision, at) => {
    const weights = weightsOn(at);
    return { from: firstFillDay(decision), exposures: market.assets.map(({ name }) => weights[name] ?? 0) };
  });
  return simulate(market, targets, { costBasisPoints });
}

export function scoreAllocations(
  rule: SignalSettings<'allocation'>,
  data: PointInTimeData,
  portfolios: Portfolios,
  optimiser: Optimiser,
  decisions: ScoredDecision<DecisionOf<'allocation'>>[],
): Scoring | undefined {
  const dates = decisionDays(decisions);
  const choices = portfolios.on(dates).map((choice) => (isUnfit(choice) ? undefined : choice));
  const market = loadMarket(data, decisions[decisions.length - 1], rule.riskFree);
  const { assets } = data.setup;
  const hold = (weightsOn: WeightsOn): Simulation => tradeAllocations(rule, market, decisions, weightsOn);
  const follow = (stanceOn: (at: number) => 'defensive' | 'offensive'): Simulation =>
    hold((at) => (choices[at] ? byName(choices[at].assets, choices[at][stanceOn(at)].weights) : {}));

  const ours = tradeAllocations(rule, market, decisions);
  if (ours.days.length < 2) return undefined;
  const onlyListed = (at: number, weightOf: (asset: string) => number): Record<string, number> =>
    byName(choices[at]?.assets ?? [], choices[at]?.assets.map(weightOf) ?? []);
  const theirs: Record<string, Simulation> = joinBaselines(
    {
      'static mix': hold((at) => onlyListed(at, (asset) => ours.meanWeights[assets.indexOf(asset)])),
      'always defensive': follow(() => 'defensive'),
      'always offensive': follow(() => 'offensive'),
      'equal weights': hold((at) => onlyListed(at, () => 1 / (choices[at]?.assets.length ?? 1))),
    },
    Object.fromEntries(
      data.declaredBaselines(dates).map(([name, values]) => [name, follow((at) => stanceAt(rule, values[at]))]),
    ),
  );
  const last = choices.at(-1);
  const forecasts = scoreForecasts(data, decisions);
  return {
    scores: { ...measurePerformance(ours), ...forecasts?.scores },
    baselines: { ...forecasts?.baselines, ...mapValues(theirs, measurePerformance) },
    contest: {
      score: 'sharpe',
      metric: 'sharpe',
      dates: ours.days,
      strategy: ours.excessReturns,
      baselines: mapValues(theirs, ({ excessReturns }) => excessReturns),
      overlap: 1,
      periodsPerYear: ours.closesPerYear,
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
