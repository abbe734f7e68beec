import { parseDay, type Day, type DecisionOf } from '@leadline/domain';
import { measurePerformance, simulate, type Market, type Simulation } from '@leadline/evaluation';
import { ASSET, parseExpression, type Expression } from '@leadline/series';
import { sampleTerms } from '../../graph/sampling';
import type { PointInTimeData } from '../../point-in-time-data';
import { dateOnOrAfter } from '../../schedule';
import { equityExhibit } from '../../trading/exhibits';
import { loadMarket } from '../../trading/market';
import { decisionDays, firstFillDay, joinBaselines, mapValues, type ScoredDecision } from '../decisions';
import type { Scoring } from '../kind';
import type { SignalSettings } from '../schema';
import { scaleWeights, sizeHoldings, type Holding } from './sizing';

type Settings = SignalSettings<'holdings'>;
type Holdings = ScoredDecision<DecisionOf<'holdings'>>;

function follow(settings: Settings, market: Market, decisions: Holdings[], holdings: Holding[]): Simulation {
  const targets = holdings.map(({ weights, kept }, at) => {
    const exposures = kept.length === 0 ? weights : weights.slice();
    for (const asset of kept) exposures[asset] = NaN;
    return { from: firstFillDay(decisions[at]), exposures };
  });
  const { costBasisPoints, costPerLot, capital } = settings;
  return simulate(market, targets, { costBasisPoints, costPerLot, capital });
}

export function tradeHoldings(
  settings: Settings,
  { setup }: PointInTimeData,
  market: Market,
  decisions: Holdings[],
): Simulation {
  const { assets, strategy } = setup;
  const places = new Map(assets.map((asset, at) => [asset, at]));
  const holdings = decisions.map(({ asOf, weights, withinBand = [] }, at) => {
    // "Leave it as it is" holds only for an account that followed the decision before. Any other trades to the weight.
    const follows =
      at > 0 && dateOnOrAfter(strategy.decide.every, parseDay(decisions[at - 1].asOf) + 1) === parseDay(asOf);
    const inOrder = new Float64Array(assets.length);
    for (let asset = 0; asset < assets.length; asset++) inOrder[asset] = weights[assets[asset]] || 0;
    return { weights: inOrder, kept: follows ? withinBand.flatMap((asset) => places.get(asset) ?? []) : [] };
  });
  return follow(settings, market, decisions, holdings);
}

export function scoreHoldings(settings: Settings, data: PointInTimeData, decisions: Holdings[]): Scoring | undefined {
  const market = loadMarket(data, decisions[decisions.length - 1], settings.riskFree);
  const ours = tradeHoldings(settings, data, market, decisions);
  if (ours.days.length < 2) return undefined;
  const scores = measurePerformance(ours);

  const dates = decisionDays(decisions);
  const wish = (wishes: Float64Array[], sizing: Partial<Settings> = {}): Simulation =>
    follow(settings, market, decisions, sizeHoldings({ ...settings, ...sizing }, data, dates, wishes));
  const theirs: Record<string, Simulation> = joinBaselines(
    {
      cash: simulate(market, [{ from: ours.days[0], exposures: market.assets.map(() => 0) }], { costBasisPoints: 0 }),
      'always long': holdLong(settings, data, dates, scores.volatility, wish),
    },
    mapValues(data.setup.strategy.evaluate.baselines, (rule) =>
      wish(sampleWeights(data, dates, parseExpression(rule))),
    ),
  );
  return {
    scores,
    baselines: mapValues(theirs, measurePerformance),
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
    exhibits: () => ({ equity: equityExhibit({ strategy: ours, ...theirs }) }),
  };
}

/** Equal weights in the assets that have a price, at the strategy's volatility target or else at the risk that it ran. */
function holdLong(
  { volatilityTarget }: Settings,
  data: PointInTimeData,
  dates: Day[],
  volatility: number,
  wish: (wishes: Float64Array[], sizing?: Partial<Settings>) => Simulation,
): Simulation {
  const equal = data.once(['equal weights', dates], () => weighEqually(data, dates));
  if (volatilityTarget !== undefined) return wish(equal);
  const unlimited = { maxWeight: undefined, maxGross: undefined };
  const scale = volatility / measurePerformance(wish(equal, { ...unlimited, band: 0 })).volatility;
  // Against a strategy that took no risk, the baseline is fully invested.
  const scaled = scale > 0 && scale < Infinity ? equal.map((weights) => scaleWeights(weights, scale)) : equal;
  return wish(scaled, unlimited);
}

function weighEqually(data: PointInTimeData, dates: Day[]): Float64Array[] {
  return sampleWeights(data, dates, { kind: 'name', name: ASSET }).map((prices) => {
    let count = 0;
    for (let asset = 0; asset < prices.length; asset++) count += prices[asset] = Number(prices[asset] !== 0);
    return scaleWeights(prices, 1 / Math.max(1, count));
  });
}

/** By date, each asset's value of the expression, and 0 where it has none. */
function sampleWeights(data: PointInTimeData, dates: Day[], expression: Expression): Float64Array[] {
  const { assets } = data.setup;
  if (expression.kind === 'number') return dates.map(() => new Float64Array(assets.length).fill(expression.value));
  const terms = assets.map((asset) => ({ expression, asset }));
  const columns = sampleTerms(data, dates, terms).map(({ values }) => values);
  return dates.map((_, at) => {
    const weights = new Float64Array(assets.length);
    for (let asset = 0; asset < assets.length; asset++) weights[asset] = columns[asset][at] || 0;
    return weights;
  });
}
