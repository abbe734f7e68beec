import { formatDay, Refusal, weekdayOf, type Day } from '@leadline/domain';
import { ranks } from '@leadline/evaluation';
import { align, ASSET, cellOn, countUpTo, tailOf, type Column, type Table } from '@leadline/series';
import type { FeatureView } from '../features';
import { dateOnOrAfter } from '../schedule';
import { daysLeadingTo, lastOfEachDay, type TargetKind } from './target';

/** An asset joins the ranking at the first refit with this many prices. */
const JOINING_PRICES = 252;
/** An optional asset leaves the ranking when its prices are this many weekdays behind those of the others. */
const OVERDUE_WEEKDAYS = 2;

export function checkPrices(prices: Column[], assets: (string | undefined)[]): void {
  prices.forEach(({ frequency, periods, values }, at) => {
    const asset = assets[at] ?? 'an asset';
    if (frequency !== 'daily') throw new Refusal(`${asset} is ${frequency}, and an asset needs daily prices`);
    const cell = values.findIndex((price) => price <= 0);
    if (cell >= 0)
      throw new Refusal(`${asset} is ${values[cell]} on ${formatDay(periods[cell])}, and a price must be above zero`);
  });
}

/** Prices on the days that all the assets traded. */
export function pricePanel(prices: Column[], assets: (string | undefined)[]): Table {
  checkPrices(prices, assets);
  return align(prices, 'complete');
}

/** The days on which every asset that was listed by then had a close, and when each day's closes were known. */
function commonDays(prices: Column[], latest = Infinity): Pick<Table, 'periods' | 'known'> {
  const { periods, known, columns } = align(
    prices.map((column) => tailOf(column, latest)),
    'any',
  );
  const isCommon = (_: number, row: number): boolean =>
    columns.every((column, asset) => !Number.isNaN(column[row]) || periods[row] < prices[asset].periods[0]);
  return { periods: periods.filter(isCommon), known: known.filter(isCommon) };
}

/** The mean return of the closes after the cell, the nearest weighing most. Those past the last price count as zero. */
function weightedReturn(prices: Float64Array, cell: number, horizon: number): number {
  let sum = 0;
  for (let ahead = 1; ahead <= horizon && cell + ahead < prices.length; ahead++)
    sum += (horizon - ahead + 1) * (prices[cell + ahead] / prices[cell + ahead - 1] - 1);
  return sum / ((horizon * (horizon + 1)) / 2);
}

/** From 0 for the lowest value. Equal values share their mean level. */
export function levelsOf(values: number[]): number[] {
  return ranks(values).map((rank) => rank - 1);
}

/** How the assets did after one decision. */
export interface RankOutcome {
  /** Each asset's level among those that could be bought; NaN for the others. */
  levels: number[];
  released: Day;
}

/**
 * Ranks the assets by their weighted return from the fill, which is each one's own first close on or after `fillsFrom`.
 * An asset whose prices had stopped by `knownBy` is held at its last. Gives nothing until every return is known.
 */
export function rankOutcome(prices: Column[], fillsFrom: Day, horizon: number, knownBy: Day): RankOutcome | undefined {
  const returns = new Map<number, number>();
  let released = -Infinity;
  for (const [asset, column] of prices.entries()) {
    const { periods, values, known } = column;
    const fill = countUpTo(periods, fillsFrom - 1);
    if (fill === 0) continue;
    if (fill + horizon >= periods.length && cellOn(column, knownBy) >= 0) return undefined;
    if (fill === periods.length) continue;
    returns.set(asset, weightedReturn(values, fill, horizon));
    released = Math.max(released, known.at(fill + horizon) ?? periods[periods.length - 1] + column.shelfLife + 1);
  }
  if (returns.size < 2) return undefined;
  const [levels, ranked] = [prices.map(() => NaN), levelsOf([...returns.values()])];
  [...returns.keys()].forEach((asset, at) => (levels[asset] = ranked[at]));
  return { levels, released };
}

/** Stretches levels over the range of all the assets, so that the best of three counts as much as the best of nine. */
export function stretchLevels(levels: number[]): number[] {
  const ranked = levels.filter((level) => !Number.isNaN(level)).length;
  return levels.map((level) => (level * (levels.length - 1)) / (ranked - 1));
}

/** The optional assets whose prices have stopped on the day, as after a delisting. */
export function absentAssets(assets: string[], prices: Column[], optional: string[], day: Day): string[] {
  const lastClose = ({ periods }: Column): Day => periods.at(-1) ?? -Infinity;
  const newest = Math.max(...prices.map((column) => lastClose(column) + column.lag));
  return assets.filter((asset, at) => {
    if (!optional.includes(asset)) return false;
    if (cellOn(prices[at], day) < 0) return true;
    let missed = 0;
    for (let due = lastClose(prices[at]) + 1; due <= newest - prices[at].lag; due++)
      missed += Number(weekdayOf(due) <= 5);
    return missed >= OVERDUE_WEEKDAYS;
  });
}

/** Each asset's level by its weighted return over the horizon, from the fill. */
export function rankTarget(allAssets: string[], horizon: number, optional: string[] = []): TargetKind {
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
      const prices = pricesOf(view, assets);
      checkPrices(prices, assets);
      const { known } = commonDays(prices);
      const days = lastOfEachDay(known).map((cell) => known[cell]);
      const values = assets.map(() => new Float64Array(days.length).fill(NaN));
      const released = new Int32Array(days.length);
      days.forEach((day, row) => {
        const outcome = rankOutcome(prices, day + 1, horizon, view.date);
        if (!outcome) return;
        stretchLevels(outcome.levels).forEach((level, asset) => (values[asset][row] = Math.round(level)));
        released[row] = outcome.released;
      });
      return { days, values, released };
    },

    question(view, assets, steps) {
      const names = assets.filter((asset) => asset !== undefined);
      const absent = absentAssets(names, pricesOf(view, names), optional, view.date);
      const listed = names.filter((asset) => !absent.includes(asset));
      if (listed.length < 2)
        throw new Refusal(`a ranking needs two assets, and ${absent.join(', ')} had no recent price`);
      // Only the latest rows matter, and aligning all of them on every date would be quadratic.
      const [prices, latest] = [pricesOf(view, listed), 2 * steps + 30];
      checkPrices(
        prices.map((column) => tailOf(column, latest)),
        listed,
      );
      const { periods, known } = commonDays(prices, latest);
      if (periods.length === 0) throw new Refusal('the assets have no recent trading day in common');
      return {
        period: dateOnOrAfter('day', periods[periods.length - 1] + 1),
        days: daysLeadingTo(view.date, known, steps),
        absent,
      };
    },
  };
}
