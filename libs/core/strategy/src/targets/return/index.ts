import { Waiting } from '@leadline/domain';
import { align, cellOn, countUpTo } from '@leadline/series';
import { ASSET_COLUMNS, askAboutAssets, checkPrices, readPrices } from '../asset-prices';
import type { TargetKind } from '../kind';
import { lastOfEachDay } from '../rows';
import { returnTargetSchema } from './schema';

/** Each asset's return over so many of its closes, from the fill: its own first close after the decision date. */
export const returnTarget: TargetKind<typeof returnTargetSchema> = {
  schema: returnTargetSchema,
  fewestAssets: 1,
  columns: () => ASSET_COLUMNS,
  create: ({ horizon }, scope) => ({
    universe(view) {
      const prices = readPrices(view, scope.assets);
      const assets = scope.assets.filter((_, at) => cellOn(prices[at], view.date) >= 0);
      if (assets.length === 0) throw new Waiting('too little history: no asset has a recent price');
      return assets;
    },

    outcomes(view, assets) {
      const prices = readPrices(view, assets);
      checkPrices(prices, assets);
      const { known: arrivals } = align(prices, 'any');
      const days = lastOfEachDay(arrivals).map((cell) => arrivals[cell]);
      const released = new Int32Array(days);
      const values = prices.map(({ periods, values: closes, known }) =>
        Float64Array.from(days, (day, row) => {
          const fill = countUpTo(periods, day);
          if (fill === 0 || fill + horizon >= closes.length) return NaN;
          released[row] = Math.max(released[row], known[fill + horizon]);
          return closes[fill + horizon] / closes[fill] - 1;
        }),
      );
      return { days, values, released };
    },

    question: (view, assets, steps) => askAboutAssets(view, assets, steps, scope.optional, 1),
  }),
};
