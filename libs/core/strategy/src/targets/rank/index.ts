import { Waiting, type Day } from '@leadline/domain';
import { ranks } from '@leadline/evaluation';
import { cellOn, countUpTo, type Column } from '@leadline/series';
import { askAboutAssets, ASSET_COLUMNS, checkPrices, commonDays, readPrices } from '../asset-prices';
import type { TargetKind } from '../kind';
import { lastOfEachDay } from '../rows';
import { rankTargetSchema } from './schema';

/** An asset joins the ranking at the first refit with this many prices. */
const JOINING_PRICES = 252;
const FEWEST_ASSETS = 2;

/** The mean return of the closes after the cell, the nearest weighing most. Those past the last price count as zero. */
function weightedReturn(prices: Float64Array, cell: number, horizon: number): number {
  let sum = 0;
  for (let ahead = 1; ahead <= horizon && cell + ahead < prices.length; ahead++)
    sum += (horizon - ahead + 1) * (prices[cell + ahead] / prices[cell + ahead - 1] - 1);
  return sum / ((horizon * (horizon + 1)) / 2);
}

function plainReturn(prices: Float64Array, cell: number, horizon: number): number {
  return prices[Math.min(cell + horizon, prices.length - 1)] / prices[cell] - 1;
}

/** What assets are ranked by: the weighted return of a `rank` target, or the plain one of a `return` target. */
export interface RankedBy {
  type: 'rank' | 'return';
  horizon: number;
}

/** From 0 for the lowest value. Equal values share their mean level. */
export function rankLevels(values: number[]): number[] {
  return ranks(values).map((rank) => rank - 1);
}

/** How the assets did after one decision. */
export interface RankOutcome {
  /** Each asset's level among those that could be bought; NaN for the others. */
  levels: number[];
  released: Day;
}

/**
 * Ranks the assets by their return from the fill, which is each one's own first close on or after `fillsFrom`.
 * An asset whose prices had stopped by `knownBy` is held at its last. Gives nothing until every return is known.
 */
export function rankOutcome(
  prices: Column[],
  fillsFrom: Day,
  { type, horizon }: RankedBy,
  knownBy: Day,
): RankOutcome | undefined {
  const returns = new Map<number, number>();
  let released = -Infinity;
  for (const [asset, column] of prices.entries()) {
    const { periods, values, known } = column;
    const fill = countUpTo(periods, fillsFrom - 1);
    if (fill === 0) continue;
    if (fill + horizon >= periods.length && cellOn(column, knownBy) >= 0) return undefined;
    if (fill === periods.length) continue;
    returns.set(asset, (type === 'rank' ? weightedReturn : plainReturn)(values, fill, horizon));
    released = Math.max(released, known.at(fill + horizon) ?? periods[periods.length - 1] + column.shelfLife + 1);
  }
  if (returns.size < 2) return undefined;
  const [levels, ranked] = [prices.map(() => NaN), rankLevels([...returns.values()])];
  [...returns.keys()].forEach((asset, at) => (levels[asset] = ranked[at]));
  return { levels, released };
}

/** Stretches levels over the range of all the assets, so that the best of three counts as much as the best of nine. */
export function stretchLevels(levels: number[]): number[] {
  const ranked = levels.filter((level) => !Number.isNaN(level)).length;
  return levels.map((level) => (level * (levels.length - 1)) / (ranked - 1));
}

/** Each asset's level by its weighted return over the horizon, from the fill. */
export const rankTarget: TargetKind<typeof rankTargetSchema> = {
  schema: rankTargetSchema,
  fewestAssets: FEWEST_ASSETS,
  columns: () => ASSET_COLUMNS,
  create: ({ horizon }, scope) => ({
    universe(view) {
      const prices = readPrices(view, scope.assets);
      const assets = scope.assets.filter(
        (_, at) => prices[at].periods.length >= JOINING_PRICES && cellOn(prices[at], view.date) >= 0,
      );
      if (assets.length < FEWEST_ASSETS)
        throw new Waiting(`too little history: a ranking needs two assets with ${JOINING_PRICES} prices`);
      return assets;
    },

    outcomes(view, assets) {
      const prices = readPrices(view, assets);
      checkPrices(prices, assets);
      const { known } = commonDays(prices);
      const days = lastOfEachDay(known).map((cell) => known[cell]);
      const values = assets.map(() => new Float64Array(days.length).fill(NaN));
      const released = new Int32Array(days.length);
      days.forEach((day, row) => {
        const outcome = rankOutcome(prices, day + 1, { type: 'rank', horizon }, view.date);
        if (!outcome) return;
        stretchLevels(outcome.levels).forEach((level, asset) => (values[asset][row] = Math.round(level)));
        released[row] = outcome.released;
      });
      return { days, values, released };
    },

    question: (view, assets, steps) => askAboutAssets(view, assets, steps, scope.optional, FEWEST_ASSETS),
  }),
};
