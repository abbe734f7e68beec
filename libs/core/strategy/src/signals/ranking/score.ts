import type { Scores } from '@leadline/domain';
import { mean, measurePerformance, simulate, spearman, type Simulation } from '@leadline/evaluation';
import type { PointInTimeData } from '../../point-in-time-data';
import { levelsOf } from '../../targets/rank';
import { equityExhibit } from '../../trading/exhibits';
import { loadMarket } from '../../trading/market';
import { daysOf, firstFillDay, firstOfEachPeriod, mapValues } from '../decisions';
import type { Scoring } from '../kind';
import type { SignalSettings } from '../schema';
import { rankingCases, type Ranking, type RankingCase } from './cases';

/** One way to order the assets in each case: its scores, and the levels that it expects. */
interface Contender {
  scores: number[][];
  levels: number[][];
}

const [MONTH, YEAR] = [21, 252];

export function scoreRankings(
  rule: SignalSettings<'ranking'>,
  horizon: number,
  data: PointInTimeData,
  decisions: Ranking[],
): Scoring | undefined {
  const caseOf = (decision: Ranking): RankingCase[] => {
    const assets = Object.keys(decision.ranks);
    return data.once(['outcomes', assets], () => rankingCases(data, assets, horizon))(decision);
  };

  const cases = firstOfEachPeriod(decisions).flatMap(caseOf);
  if (cases.length === 0) return undefined;
  const ordering = (scores: number[][]): Contender => ({ scores, levels: scores.map(levelsOf) });
  const expecting = (levels: number[][]): Contender => ({
    scores: levels,
    levels: levels.map((each) => each.map((level) => Math.min(each.length - 1, Math.max(0, Math.round(level))))),
  });
  const published = cases.map(({ decision, assets }) => assets.map((asset) => decision.scores[asset] - 1));
  const ours = expecting(published);
  const theirs: Record<string, Contender> = {
    'middle rank': expecting(cases.map(({ assets }) => assets.map(() => (assets.length - 1) / 2))),
    'past mean rank': expecting(cases.map(({ pastMeanLevels }) => pastMeanLevels)),
    '12-1 momentum': ordering(cases.map(({ momentum }) => momentum)),
    ...mapValues(declaredScores(data, cases), ordering),
  };

  const hold = topThird(data, cases, horizon, rule.costBasisPoints);
  const results = mapValues({ strategy: ours, ...theirs }, ({ scores, levels }) => ({
    correlations: cases.map((each, at) => spearman(scores[at], each.levels)),
    accuracies: cases.map((each, at) =>
      each.levels.map((level, asset) => 1 - Math.abs(levels[at][asset] - level) / (each.assets.length - 1)),
    ),
    portfolio: hold(scores),
  }));
  const { strategy, ...baselines } = results;
  const scoresOf = ({ correlations, accuracies, portfolio }: typeof strategy): Scores => ({
    rankIc: mean(correlations),
    thresholdAccuracy: mean(accuracies.map(mean)),
    ...measurePerformance(portfolio),
  });
  const accuracyOf = (asset: string, { accuracies }: typeof strategy): number =>
    mean(cases.flatMap(({ assets }, at) => accuracies[at][assets.indexOf(asset)] ?? []));
  return {
    scores: scoresOf(strategy),
    baselines: mapValues(baselines, scoresOf),
    contest: {
      score: 'rankIc',
      metric: 'mean',
      strategy: strategy.correlations,
      baselines: mapValues(baselines, ({ correlations }) => correlations),
      overlap: casesPerHorizon(data, horizon),
    },
    trading: { profits: strategy.portfolio.excessReturns, overlap: 1, simulation: strategy.portfolio },
    exhibits: () => ({
      accuracyByAsset: cases[cases.length - 1].assets.map((asset) => ({
        asset,
        ...mapValues(results, (result) => accuracyOf(asset, result)),
      })),
      equity: equityExhibit(mapValues(results, ({ portfolio }) => portfolio)),
    }),
  };
}

function declaredScores(data: PointInTimeData, cases: RankingCase[]): Record<string, number[][]> {
  const dates = daysOf(cases.map(({ decision }) => decision));
  const byAsset = new Map(data.setup.assets.map((asset) => [asset, new Map(data.declaredBaselines(dates, asset))]));
  const names = Object.keys(data.setup.strategy.evaluate.baselines);
  return Object.fromEntries(
    names.map((name) => [
      name,
      cases.map(({ assets }, at) => assets.map((asset) => byAsset.get(asset)?.get(name)?.[at] || 0)),
    ]),
  );
}

function casesPerHorizon({ setup }: PointInTimeData, horizon: number): number {
  return Math.ceil(
    horizon / { day: 1, week: 5, month: MONTH, quarter: 3 * MONTH, year: YEAR }[setup.strategy.decide.every],
  );
}

/** Holds the best third in equal parts, traded once a horizon. Assets that tie for a place share it. */
function topThird(
  data: PointInTimeData,
  cases: RankingCase[],
  horizon: number,
  costBps: number,
): (scores: number[][]) => Simulation {
  const market = loadMarket(data, cases[cases.length - 1].decision);
  const stride = casesPerHorizon(data, horizon);
  return (scores) => {
    const targets = cases.flatMap(({ decision, assets }, at) => {
      if (at % stride !== 0) return [];
      const cut = scores[at].toSorted((a, b) => b - a)[Math.ceil(assets.length / 3) - 1];
      const held = assets.filter((_, asset) => scores[at][asset] >= cut);
      return [
        {
          from: firstFillDay(decision),
          exposures: data.setup.assets.map((asset) => Number(held.includes(asset)) / held.length),
        },
      ];
    });
    return simulate(market, targets, { costBasisPoints: costBps });
  };
}
