import type { Day } from '@leadline/domain';
import type { Values } from '../statistics';

/** The day on which an asset's contract leaves the account. If the asset has a close that day, the next is bought. */
export interface Roll {
  day: Day;
  /** The price at which the contract in hand leaves. */
  price: number;
  /** True if it settled against its index, which costs nothing. Otherwise it is sold. */
  settled: boolean;
  /** The name and the lot size of the next contract. */
  contract?: string;
  lotSize?: number;
}

export interface Asset {
  name: string;
  /** The days of its real closes, ascending. A price that is only carried forward does not belong here. */
  days: ArrayLike<Day>;
  prices: Values;
  /** The name of the contract that it holds until the first roll. */
  contract?: string;
  /** A lot of that contract is worth this many times the price. Defaults to 1. */
  lotSize?: number;
  /** A forward contract ties up no cash, so the cash behind it goes on earning interest. */
  margined?: boolean;
  rolls?: Roll[];
}

/** Assets on one calendar. Making it costs more than a simulation, so a strategy and its baselines share one. */
export interface Market {
  assets: Asset[];
  /** Every day on which any asset closes or rolls. */
  days: Int32Array;
  /** Rows x assets, and NaN where an asset has no close. */
  prices: Float64Array;
  /** By row, and then by asset. */
  rolls: Map<number, Map<number, Roll>>;
  /** For each row, the annual rate that cash earns from that close to the next: 0.05 for 5%. */
  riskFree: Float64Array;
}

interface MarketSettings {
  /** The last day to simulate. */
  until?: Day;
  riskFreeOn?: (day: Day) => number;
}

const DAYS_PER_YEAR = 365.25;

export function createMarket(assets: Asset[], { until = Infinity, riskFreeOn = () => 0 }: MarketSettings = {}): Market {
  const calendars = assets
    .flatMap(({ days, rolls = [] }) => [days, rolls.map(({ day }) => day)])
    .filter(({ length }) => length > 0);
  const first = calendars.reduce((earliest, days) => Math.min(earliest, days[0]), Infinity);
  const last = calendars.reduce((latest, days) => Math.max(latest, days[days.length - 1]), -Infinity);
  const isOpen = new Uint8Array(Math.max(0, Math.min(last, until) - first + 1));
  for (const days of calendars) markDays(isOpen, days, first);

  const days = Int32Array.from(isOpen.keys(), (offset) => first + offset).filter((day) => isOpen[day - first]);
  const prices = tabulatePrices(assets, days);
  const rolls: Market['rolls'] = new Map();
  assets.forEach(({ rolls: own = [] }, asset) => {
    for (const roll of own.filter(({ day }) => day <= until)) {
      const row = days.indexOf(roll.day);
      rolls.set(row, (rolls.get(row) ?? new Map<number, Roll>()).set(asset, roll));
    }
  });
  return { assets, days, prices, rolls, riskFree: Float64Array.from(days, riskFreeOn) };
}

function markDays(isOpen: Uint8Array, days: ArrayLike<Day>, first: Day): void {
  for (let at = 0; at < days.length && days[at] - first < isOpen.length; at++) isOpen[days[at] - first] = 1;
}

/** A whole column of a wide table touches more memory than the processor keeps at hand, so rows are filled in blocks. */
const BLOCK_ROWS = 64;

function tabulatePrices(assets: Asset[], days: Int32Array): Float64Array {
  const width = assets.length;
  const table = new Float64Array(days.length * width);
  const nextClose = new Int32Array(width);
  for (let start = 0; start < days.length; start += BLOCK_ROWS) {
    const end = Math.min(days.length, start + BLOCK_ROWS);
    for (let asset = 0; asset < width; asset++) {
      const { days: closes, prices } = assets[asset];
      let at = nextClose[asset];
      for (let row = start; row < end; row++)
        table[row * width + asset] = at < closes.length && closes[at] === days[row] ? prices[at++] : NaN;
      nextClose[asset] = at;
    }
  }
  return table;
}

/**
 * How many closes a year this calendar has, from `firstRow` on: about 252 for shares, and 365 for a market that never
 * shuts. A span of less than a year is extended backwards, since a few days say little about weekends and holidays.
 */
export function closesPerYear(days: ArrayLike<Day>, firstRow = 0): number {
  const last = days.length - 1;
  let first = Math.min(firstRow, last);
  while (first > 0 && days[last] - days[first] < 365) first--;
  return ((last - first) * DAYS_PER_YEAR) / (days[last] - days[first]);
}
