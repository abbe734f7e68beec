import { formatDay, Refusal, type Day } from '@leadline/domain';
import type { Values } from './statistics';

export interface Market {
  /** The days with a close, in order. */
  days: ArrayLike<Day>;
  /** Rows x assets. */
  prices: Values;
  /** For each row, the annual rate that cash earns from that close to the next: 0.05 for 5%. */
  riskFree: Values;
}

/** Weights of the risky assets, decided on `day`. The rest is cash. */
export interface Target {
  day: Day;
  weights: Values;
}

/** Its rows run from the first trade to the last close. */
export interface Simulation {
  days: Day[];
  /** After costs. */
  returns: number[];
  excessReturns: number[];
  /** Purchases plus sales in a year, as a multiple of wealth. */
  turnover: number;
  /** Each asset's mean weight, for a static mix of the same exposure. */
  meanWeights: number[];
}

const DAYS_PER_YEAR = 365;

function priceOf({ days, prices }: Market, row: number, asset: number): number {
  const price = prices[(row * prices.length) / days.length + asset];
  if (price > 0 && price < Infinity) return price;
  throw new Refusal(`Asset ${asset + 1} needs a price above zero on ${formatDay(days[row])}, and has ${price}.`);
}

/** Holds the weights from the close before `row` to its own, and leaves them as they have drifted. */
function hold(market: Market, row: number, weights: number[]): { growth: number; interest: number } {
  const { days, riskFree } = market;
  const interest = (riskFree[row - 1] * (days[row] - days[row - 1])) / DAYS_PER_YEAR;
  if (!Number.isFinite(interest)) throw new Refusal(`There is no risk-free rate for ${formatDay(days[row - 1])}.`);
  const ratios = weights.map((weight, asset) =>
    weight === 0 ? 1 : priceOf(market, row, asset) / priceOf(market, row - 1, asset),
  );
  const growth = weights.reduce(
    (total, weight, asset) => total + weight * (ratios[asset] - 1 - interest),
    1 + interest,
  );
  if (growth <= 0) throw new Refusal(`The portfolio lost all its wealth on ${formatDay(days[row])}.`);
  ratios.forEach((ratio, asset) => (weights[asset] *= ratio / growth));
  return { growth, interest };
}

/** Each target is traded at the first close after its day, at `costBps` basis points of the amounts bought and sold. */
export function simulatePortfolio(market: Market, targets: Target[], { costBps }: { costBps: number }): Simulation {
  const assets = targets.length > 0 ? targets[0].weights.length : 0;
  if (targets.some(({ weights }) => weights.length * market.days.length !== market.prices.length)) {
    throw new RangeError('The prices must have a row for each day and a column for each weight');
  }
  const pending = targets.toSorted((a, b) => a.day - b.day);
  const [days, returns, excessReturns]: number[][] = [[], [], []];
  const weightSums = new Array<number>(assets).fill(0);
  let weights = weightSums.slice();
  let totalTraded = 0;

  for (let row = 0; row < market.days.length; row++) {
    let due: Target | undefined;
    while (pending.length > 0 && pending[0].day < market.days[row]) due = pending.shift();
    if (!due && days.length === 0) continue;

    const { growth, interest } = days.length === 0 ? { growth: 1, interest: 0 } : hold(market, row, weights);
    const next = due ? Array.from(due.weights) : weights;
    const traded = weights.reduce((total, weight, asset) => total + Math.abs(next[asset] - weight), 0);
    const net = growth * (1 - (traded * costBps) / 10_000) - 1;
    weights = next;
    totalTraded += traded;
    weights.forEach((weight, asset) => (weightSums[asset] += weight));
    days.push(market.days[row]);
    returns.push(net);
    excessReturns.push(net - interest);
  }
  const years = (days[days.length - 1] - days[0] + 1) / DAYS_PER_YEAR;
  const meanWeights = weightSums.map((total) => total / days.length);
  return { days, returns, excessReturns, turnover: totalTraded / years, meanWeights };
}
