import { formatDay, Refusal } from '@leadline/domain';
import { align, ASSET, cellOn, tailOf, type Column, type Table } from '@leadline/series';
import type { FeatureView } from '../features';
import { dateOnOrAfter } from '../schedule';
import { daysLeadingTo, lastOfEachDay, type TargetKind } from './target';

/** An asset joins the ranking at the first refit with this many prices. */
const JOINING_PRICES = 252;

/** Prices on the days that all the assets traded. */
export function pricePanel(prices: Column[], assets: (string | undefined)[]): Table {
  prices.forEach(({ frequency, periods, values }, at) => {
    const asset = assets[at] ?? 'an asset';
    if (frequency !== 'daily') throw new Refusal(`${asset} is ${frequency}, and an asset needs daily prices`);
    const cell = values.findIndex((price) => price <= 0);
    if (cell >= 0)
      throw new Refusal(`${asset} is ${values[cell]} on ${formatDay(periods[cell])}, and a price must be above zero`);
  });
  return align(prices, 'complete');
}

/** The returns of the days after the row, the nearest weighing most. */
export function weightedReturn(prices: Float64Array, row: number, horizon: number): number {
  let sum = 0;
  for (let ahead = 1; ahead <= horizon; ahead++)
    sum += (horizon - ahead + 1) * (prices[row + ahead] / prices[row + ahead - 1] - 1);
  return sum / ((horizon * (horizon + 1)) / 2);
}

/** From 0 for the lowest value. Ties go to the earlier position, so no level repeats. */
export function levelsOf(values: number[]): number[] {
  const levels = values.map(() => 0);
  for (let at = 0; at < values.length; at++) {
    for (let later = at + 1; later < values.length; later++) {
      levels[at] += Number(values[later] <= values[at]);
      levels[later] += Number(values[at] < values[later]);
    }
  }
  return levels;
}

/** Each asset's level by weighted return over the horizon. */
export function rankTarget(allAssets: string[], horizon: number): TargetKind {
  const pricesOf = (view: FeatureView, assets: (string | undefined)[]): Column[] =>
    assets.map((asset) => view.column(ASSET, asset));
  return {
    universe(view) {
      const prices = pricesOf(view, allAssets);
      const assets = allAssets.filter(
        (_, at) => prices[at].periods.length >= JOINING_PRICES && cellOn(prices[at], view.date) >= 0,
      );
      if (assets.length < 2)
        throw new Refusal(`too little history: a ranking needs two assets with ${JOINING_PRICES} prices`);
      return assets;
    },

    outcomes(view, assets) {
      const { known, columns } = pricePanel(pricesOf(view, assets), assets);
      const cells = lastOfEachDay(known);
      const values = assets.map(() => new Float64Array(cells.length).fill(NaN));
      cells.forEach((cell, row) => {
        if (cell + horizon >= known.length) return;
        levelsOf(columns.map((prices) => weightedReturn(prices, cell, horizon))).forEach(
          (level, asset) => (values[asset][row] = level),
        );
      });
      return { days: cells.map((cell) => known[cell]), values, released: cells.map((cell) => known[cell + horizon]) };
    },

    question(view, assets, steps) {
      // Only the latest rows matter, and aligning all of them on every date would be quadratic.
      const { periods, known } = pricePanel(
        pricesOf(view, assets).map((column) => tailOf(column, 2 * steps + 30)),
        assets,
      );
      if (periods.length === 0) throw new Refusal('the assets have no recent trading day in common');
      return {
        period: dateOnOrAfter('day', periods[periods.length - 1] + 1),
        days: daysLeadingTo(view.date, known, steps),
      };
    },
  };
}
