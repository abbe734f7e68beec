import type { Scores } from '@leadline/domain';
import { mean, measurePerformance, simulate, spearman, type Simulation } from '@leadline/evaluation';
import type { PointInTimeData } from '../../point-in-time-data';
import { rankLevels, type RankedBy } from '../../targets/rank';
import { equityExhibit } from '../../trading/exhibits';
import { loadMarket } from '../../trading/market';
import { decisionDays, firstFillDay, firstOfEachPeriod, joinBaselines, mapValues } from '../decisions';
import type { Scoring } from '../kind';
import type { SignalSettings } from '../schema';
import { rankingCases, type Ranking, type RankingCase } from './cases';
import { bestThird, decisionsPerHorizon } from './portfolio';

/** One way to order the assets of a case. Its scores are expected levels, counted from 1, or else only their order counts. */
interface Contender {
  score: (each: RankingCase) => number[];
  givesLevels: boolean;
}

export function scoreRankings(
  rule: SignalSettings<'ranking'>,
  target: RankedBy,
  data: PointInTimeData,
  decisions: Ranking[],
): Scoring | undefined {
  const withCorrections = decisions.flatMap(data.once(['ranking cases'], () => rankingCases(data, target)));
  const firstDecisions = new Set(firstOfEachPeriod(decisions));
  const cases = withCorrections.filter(({ decision }) => firstDecisions.has(decision));
  if (cases.length === 0) return undefined;

  const overlap = decisionsPerHorizon(data, target.horizon);
  const tradedDates = new Set(cases.filter((_, at) => at % overlap === 0).map(({ decision }) => decision.asOf));
  const traded = withCorrections.filter(({ decision }) => tradedDates.has(decision.asOf));
  const market = loadMarket(data, cases[cases.length - 1].decision);
  const hold = (contender: Contender): Simulation => {
    const targets = traded.map((each) => ({
      from: firstFillDay(each.decision),
      exposures: bestThird(data.setup.assets, each.assets, contender.score(each)),
    }));
    return simulate(market, targets, { costBasisPoints: rule.costBasisPoints });
  };

  const results = mapValues(listContenders(data, withCorrections), (contender) => ({
    correlations: cases.map((each) => spearman(contender.score(each), each.levels)),
    accuracies: cases.map((each) => thresholdAccuracies(contender, each)),
    portfolio: hold(contender),
  }));
  const { strategy, ...baselines } = results;
  const summarise = ({ correlations, accuracies, portfolio }: typeof strategy): Scores => ({
    rankIc: mean(correlations),
    thresholdAccuracy: mean(accuracies.map(mean)),
    ...measurePerformance(portfolio),
  });
  const accuracyFor = (asset: string, { accuracies }: typeof strategy): number =>
    mean(cases.flatMap(({ assets }, at) => accuracies[at][assets.indexOf(asset)] ?? []));
  return {
    scores: summarise(strategy),
    baselines: mapValues(baselines, summarise),
    contest: {
      score: 'rankIc',
      metric: 'mean',
      dates: decisionDays(cases.map(({ decision }) => decision)),
      actual: cases.map(({ assets, levels }) => Object.fromEntries(assets.map((asset, at) => [asset, levels[at]]))),
      strategy: strategy.correlations,
      baselines: mapValues(baselines, ({ correlations }) => correlations),
      overlap,
    },
    trading: { profits: strategy.portfolio.excessReturns, overlap: 1, simulation: strategy.portfolio },
    exhibits: () => ({
      accuracyByAsset: cases[cases.length - 1].assets.map((asset) => ({
        asset,
        ...mapValues(results, (result) => accuracyFor(asset, result)),
      })),
      equity: equityExhibit(mapValues(results, ({ portfolio }) => portfolio)),
    }),
  };
}

/** The strategy, and then its baselines. */
function listContenders(data: PointInTimeData, cases: RankingCase[]): Record<string, Contender> {
  const published = ({ decision, assets }: RankingCase): number[] => assets.map((asset) => decision.scores[asset]);
  // A model of a rank target gives expected levels. Any other scores can be anything.
  const isExpectedLevel = data.compiled.source.model?.target?.type === 'rank';
  return joinBaselines(
    {
      strategy: { score: published, givesLevels: isExpectedLevel },
      'middle rank': { score: ({ assets }) => assets.map(() => (assets.length + 1) / 2), givesLevels: true },
      'past mean rank': { score: ({ pastMeanLevels }) => pastMeanLevels.map((level) => level + 1), givesLevels: true },
      '12-1 momentum': { score: ({ momentum }) => momentum, givesLevels: false },
    },
    declaredContenders(data, cases),
  );
}

function declaredContenders(data: PointInTimeData, cases: RankingCase[]): Record<string, Contender> {
  const dates = decisionDays(cases.map(({ decision }) => decision));
  const rows = new Map(cases.map((each, at) => [each, at]));
  const byAsset = new Map(data.setup.assets.map((asset) => [asset, new Map(data.declaredBaselines(dates, asset))]));
  const contender = (name: string): Contender => ({
    score: (each) => each.assets.map((asset) => byAsset.get(asset)?.get(name)?.[rows.get(each) ?? -1] || 0),
    givesLevels: false,
  });
  return Object.fromEntries(Object.keys(data.setup.strategy.evaluate.baselines).map((name) => [name, contender(name)]));
}

/** For each asset, the share of the thresholds between levels on whose right side it was put. */
function thresholdAccuracies({ score, givesLevels }: Contender, each: RankingCase): number[] {
  const top = each.assets.length - 1;
  const levels = givesLevels ? score(each).map((level) => level - 1) : rankLevels(score(each));
  return levels.map(
    (level, asset) => 1 - Math.abs(Math.min(top, Math.max(0, Math.round(level))) - each.levels[asset]) / top,
  );
}
