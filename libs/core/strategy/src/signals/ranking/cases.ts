import { parseDay, type DecisionOf } from '@leadline/domain';
import { ASSET, countUpTo, type Column } from '@leadline/series';
import type { PointInTimeData } from '../../point-in-time-data';
import { checkPrices } from '../../targets/asset-prices';
import { rankLevels, rankOutcome, stretchLevels, type RankedBy, type RankOutcome } from '../../targets/rank';
import { firstFillDay, type ScoredDecision } from '../decisions';

export type Ranking = ScoredDecision<DecisionOf<'ranking'>>;

/** A decision whose outcome is known, with one entry in each list for each asset that could be bought. */
export interface RankingCase {
  decision: Ranking;
  assets: string[];
  /** From 0, higher being better. */
  levels: number[];
  pastMeanLevels: number[];
  momentum: number[];
}

/** In closes. */
const [MONTH, YEAR] = [21, 252];

/** Gives each decision's case, or none while its outcome is unknown. */
export function rankingCases(data: PointInTimeData, target: RankedBy): (decision: Ranking) => RankingCase[] {
  const { assets } = data.setup;
  const prices = assets.map((asset) => data.hindsight.column({ kind: 'name', name: ASSET }, asset));
  checkPrices(prices, assets);
  const outcomes = new Map<number, RankOutcome | undefined>();
  const outcomeFrom = (day: number): RankOutcome | undefined => {
    if (!outcomes.has(day)) outcomes.set(day, rankOutcome(prices, day, target, data.knownBy));
    return outcomes.get(day);
  };
  const closes = prices.reduce((a, b) => (b.periods.length > a.periods.length ? b : a)).periods;
  const past = [...closes].flatMap((day) => outcomeFrom(day + 1) ?? []).sort((a, b) => a.released - b.released);
  const [released, means] = [past.map((outcome) => outcome.released), runningMeans(past, assets.length)];

  return (decision) => {
    const outcome = outcomeFrom(firstFillDay(decision));
    if (!outcome) return [];
    const day = parseDay(decision.asOf);
    const bought = <Item>(byAsset: Item[]): Item[] =>
      byAsset.filter((_, at) => Object.hasOwn(decision.ranks, assets[at]) && !Number.isNaN(outcome.levels[at]));
    const levels = rankLevels(bought(outcome.levels));
    if (levels.length < 2) return [];
    const shrink = (levels.length - 1) / (assets.length - 1);
    return [
      {
        decision,
        assets: bought(assets),
        levels,
        pastMeanLevels: bought(means[countUpTo(released, day)]).map((level) => level * shrink),
        momentum: bought(prices).map((column) => momentumOn(column, day)),
      },
    ];
  };
}

/** Each asset's mean level after none of the outcomes, after one, and so on. An asset with none is in the middle. */
function runningMeans(outcomes: RankOutcome[], assetCount: number): number[][] {
  const totals = Array.from({ length: assetCount }, () => ({ sum: 0, count: 0 }));
  const means = (): number[] => totals.map(({ sum, count }) => (count === 0 ? (assetCount - 1) / 2 : sum / count));
  const all = [means()];
  for (const { levels } of outcomes) {
    stretchLevels(levels).forEach((level, asset) => {
      if (Number.isNaN(level)) return;
      totals[asset].sum += level;
      totals[asset].count++;
    });
    all.push(means());
  }
  return all;
}

function momentumOn({ known, values }: Column, day: number): number {
  const cell = countUpTo(known, day) - 1;
  return values[Math.max(0, cell - MONTH)] / values[Math.max(0, cell - YEAR)];
}
