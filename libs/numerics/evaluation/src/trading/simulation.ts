import type { Day } from '@leadline/domain';
import type { Values } from '../statistics';
import { Account, type AccountSettings } from './account';
import { closesPerYear, type Market } from './market';

export interface Target {
  /** The first day on which it may fill. Each asset fills at its own first close on or after this day. */
  from: Day;
  /** One for each of the market's assets. The rest is cash, and NaN leaves an asset as it is. */
  exposures: Values;
}

export interface SimulationSettings extends AccountSettings {
  /** Called after each close's trades, with the signed value of each position and the wealth. */
  onClose?: (day: Day, values: Float64Array, wealth: number) => void;
}

/** Its rows are the market's closes from the first target on, so simulations that start together line up. */
export interface Simulation {
  /** What it was made from, so that it can be run again for its trades and positions, which are too many to keep. */
  inputs: [market: Market, targets: Target[], settings: SimulationSettings];
  days: Int32Array;
  /** After costs. They are -1 on the day of ruin, and 0 from then on. */
  returns: Float64Array;
  /** The returns less the interest on cash. */
  excessReturns: Float64Array;
  /** As a multiple of the capital. */
  wealth: Float64Array;
  /** Purchases plus sales, and their costs, as shares of the previous close's wealth. */
  traded: Float64Array;
  costs: Float64Array;
  /** Each asset's profit after costs, as a share of the capital. */
  profits: Float64Array;
  /** Each asset's mean weight, for a static mix of the same exposure. */
  meanWeights: Float64Array;
  closesPerYear: number;
  /** The close at which nothing was left. Trading stops there. */
  ruinedOn?: Day;
}

/** Fills the targets, marks to market at every close, rolls and pays costs. Of targets that wait together, the last stands. */
export function simulate(market: Market, targets: Target[], settings: SimulationSettings): Simulation {
  if (targets.some(({ exposures }) => exposures.length !== market.assets.length))
    throw new RangeError('A target must have an exposure for each asset');
  const queue = targets.toSorted((a, b) => a.from - b.from);
  const start = queue.at(0)?.from ?? Infinity;
  const days = market.days.filter((day) => day >= start);
  const firstRow = market.days.length - days.length;
  const byRow = (): Float64Array => new Float64Array(days.length);
  const account = new Account(market, settings, firstRow);
  const capital = account.wealth;
  const weightSums = new Float64Array(market.assets.length);
  const rows = { returns: byRow(), excessReturns: byRow(), wealth: byRow(), traded: byRow(), costs: byRow() };
  let ruinedOn: Day | undefined;

  for (let row = 0, next = 0; row < days.length && ruinedOn === undefined; row++) {
    while (next < queue.length && queue[next].from <= days[row]) account.order(queue[next++].exposures);
    const before = account.wealth;
    const interest = account.mark(firstRow + row, row > 0);
    if (account.wealth > 0) account.trade();
    const wealth = Math.max(0, account.wealth);
    rows.returns[row] = wealth / before - 1;
    rows.excessReturns[row] = rows.returns[row] - interest;
    rows.wealth[row] = wealth / capital;
    rows.traded[row] = account.traded / before;
    rows.costs[row] = account.costs / before;
    if (wealth === 0) ruinedOn = days[row];
    else {
      addScaled(weightSums, account.values, 1 / wealth);
      settings.onClose?.(days[row], account.values, wealth);
    }
  }
  return {
    inputs: [market, targets, settings],
    days,
    ...rows,
    profits: account.profits.map((profit) => profit / capital),
    meanWeights: weightSums.map((sum) => sum / days.length),
    closesPerYear: closesPerYear(market.days, firstRow),
    ruinedOn,
  };
}

function addScaled(totals: Float64Array, values: Float64Array, scale: number): void {
  for (let at = 0; at < totals.length; at++) totals[at] += values[at] * scale;
}
