import { Refusal, type Day } from '@leadline/domain';
import { countUpTo, type Column, type Contract, type Snapshot } from '@leadline/series';
import type { PointInTimeData } from '../point-in-time-data';

/** An asset's closes. For anything but an instrument, the two columns are the same. */
export interface Prices {
  /** What a trader would see quoted. */
  quotes: Column;
  /** With the rolls taken out, so that its changes are returns. */
  adjusted: Column;
  contract?: Contract;
}

export function readPrices(snapshot: Snapshot, asset: string): Prices {
  const closes = snapshot.instrument(asset);
  if (closes) return closes;
  const quotes = snapshot.series(asset);
  if (quotes.frequency !== 'daily')
    throw new Refusal(`${asset} is ${quotes.frequency}, and an asset needs daily prices`);
  return { quotes, adjusted: quotes };
}

/** The last cell that was known on the date, however old, or -1. */
export function lastKnownCell({ known }: Column, date: Day): number {
  return countUpTo(known, date) - 1;
}

/** The factor by which the price moved between the closes known on two dates; 1 where either is missing. */
export function growthBetween({ adjusted }: Prices, from: Day, to: Day): number {
  return adjusted.values[lastKnownCell(adjusted, to)] / adjusted.values[lastKnownCell(adjusted, from)] || 1;
}

/** What shares of wealth become when nothing is traded and each price moves by its factor. */
export function driftWeights(weights: Float64Array, growth: Float64Array): Float64Array {
  const wealth = weights.reduce((sum, weight, asset) => sum + weight * (growth[asset] - 1), 1);
  return weights.map((weight, asset) => (wealth > 0 ? (weight * growth[asset]) / wealth : 0));
}

/**
 * What `use` makes of all the assets' prices on each of the ascending dates. Cropping hundreds of columns for every
 * date would cost more than the rule itself, so `use` must find its cells with `lastKnownCell`.
 */
export function mapPrices<Value>(
  data: PointInTimeData,
  dates: Day[],
  use: (prices: Prices[], date: Day, at: number) => Value,
): Value[] {
  const { assets } = data.setup;
  const read = (snapshot: Snapshot): Column[] =>
    assets.map((asset) => readPrices(snapshot, asset)).flatMap(({ quotes, adjusted }) => [quotes, adjusted]);
  let first = dates.length;
  return data.onEachVintage(dates, read, (columns, served) => {
    const prices = assets.map((asset, at) => ({
      quotes: columns[2 * at],
      adjusted: columns[2 * at + 1],
      contract: data.compiled.instruments.get(asset)?.contract,
    }));
    // The vintages come from the latest dates backwards.
    first -= served.length;
    return served.map((date, at) => use(prices, date, first + at));
  });
}
