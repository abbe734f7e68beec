import { formatDay, Refusal, weekdayOf, type Day } from '@leadline/domain';
import { align, ASSET, cellOn, lastCells, type Column, type Table } from '@leadline/series';
import type { FeatureView } from '../feature-view';
import { dateOnOrAfter } from '../schedule';
import type { Question } from './kind';
import { daysLeadingTo } from './rows';

/** An optional asset leaves a decision when its prices are this many weekdays behind those of the others. */
const OVERDUE_WEEKDAYS = 2;

export const ASSET_COLUMNS = { type: ASSET };

export function readPrices(view: FeatureView, assets: (string | undefined)[]): Column[] {
  return assets.map((asset) => view.column(ASSET, asset));
}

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
export function commonDays(prices: Column[], latest = Infinity): Pick<Table, 'periods' | 'known'> {
  const { periods, known, columns } = align(
    prices.map((column) => lastCells(column, latest)),
    'any',
  );
  const isCommon = (_: number, row: number): boolean =>
    columns.every((column, asset) => !Number.isNaN(column[row]) || periods[row] < prices[asset].periods[0]);
  return { periods: periods.filter(isCommon), known: known.filter(isCommon) };
}

/** Whether an asset's closes have stopped, given the latest day for which those of the others are in. */
export function isOverdue(lastClose: Day, lastDue: Day): boolean {
  let missed = 0;
  for (let due = lastClose + 1; due <= lastDue; due++) missed += Number(weekdayOf(due) <= 5);
  return missed >= OVERDUE_WEEKDAYS;
}

/** The optional assets whose prices have stopped on the day, as after a delisting. */
function absentAssets(assets: string[], prices: Column[], optional: string[], day: Day): string[] {
  const lastClose = ({ periods }: Column): Day => periods.at(-1) ?? -Infinity;
  const newest = Math.max(...prices.map((column) => lastClose(column) + column.lag));
  return assets.filter((asset, at) => {
    if (!optional.includes(asset)) return false;
    return cellOn(prices[at], day) < 0 || isOverdue(lastClose(prices[at]), newest - prices[at].lag);
  });
}

/** The question of a target with an outcome for each asset: how will those still listed do from their next close? */
export function askAboutAssets(
  view: FeatureView,
  assets: (string | undefined)[],
  steps: number,
  optional: string[],
  fewestAssets: number,
): Question {
  const names = assets.filter((asset) => asset !== undefined);
  const absent = absentAssets(names, readPrices(view, names), optional, view.date);
  const listed = names.filter((asset) => !absent.includes(asset));
  if (listed.length < fewestAssets)
    throw new Refusal(`too few assets are left: ${absent.join(', ')} had no recent price`);
  // Only the latest rows matter, and aligning all of them on every date would be quadratic.
  const [prices, latest] = [readPrices(view, listed), 2 * steps + 30];
  checkPrices(
    prices.map((column) => lastCells(column, latest)),
    listed,
  );
  const { periods, known } = commonDays(prices, latest);
  if (periods.length === 0) throw new Refusal('the assets have no recent trading day in common');
  return {
    period: dateOnOrAfter('day', periods[periods.length - 1] + 1),
    days: daysLeadingTo(view.date, known, steps),
    absent,
  };
}
