import { formatDay, parseDay, type Decision, type Exhibit, type Scores } from '@leadline/domain';
import { maxDrawdown, sharpe, type Market, type Simulation } from '@leadline/evaluation';
import { align, countUpTo, valueOn } from '@leadline/series';
import { dateOnOrAfter } from '../schedule';
import type { PointInTimeData } from '../point-in-time-data';

export const TRADING_DAYS = 252;
const EQUITY_POINTS = 600;

/** Prices of the assets that have any, until the last decision expires. A closed market keeps its last price. */
export function marketOf(
  { hindsight, setup }: PointInTimeData,
  last: Decision,
  riskFree?: string,
): Market & { assets: string[] } {
  const assets = setup.assets.filter((asset) => hindsight.series(asset).periods.length > 0);
  const { periods, columns } = align(
    assets.map((asset) => hindsight.series(asset)),
    'any',
  );
  const days = periods.subarray(
    0,
    countUpTo(periods, dateOnOrAfter(setup.strategy.decide.every, parseDay(last.asOf) + 1)),
  );
  const prices = new Float64Array(days.length * assets.length);
  columns.forEach((column, asset) => {
    let price = hindsight.series(assets[asset]).values[0];
    for (let row = 0; row < days.length; row++)
      prices[row * assets.length + asset] = price = Number.isNaN(column[row]) ? price : column[row];
  });
  const rate = riskFree === undefined ? undefined : hindsight.column({ kind: 'name', name: riskFree });
  return {
    assets,
    days,
    prices,
    riskFree: Float64Array.from(days, (day) => (rate ? valueOn(rate, day) / 100 || 0 : 0)),
  };
}

export function tradingScores({ returns, excessReturns, turnover }: Simulation): Scores {
  const growth = returns.reduce((wealth, daily) => wealth * (1 + daily), 1);
  return {
    sharpe: sharpe(excessReturns, TRADING_DAYS),
    annualReturn: growth ** (TRADING_DAYS / returns.length) - 1,
    drawdown: maxDrawdown(returns),
    turnover,
  };
}

/** Wealth from 1, thinned for a chart. The simulations must share their days. */
export function equityExhibit(simulations: Record<string, Simulation>): Exhibit {
  const entries = Object.entries(simulations);
  const [[, { days }]] = entries;
  const wealth = entries.map(() => 1);
  const stride = Math.ceil(days.length / EQUITY_POINTS);
  return days.flatMap((day, row) => {
    entries.forEach(([, { returns }], at) => (wealth[at] *= 1 + returns[row]));
    if ((days.length - 1 - row) % stride !== 0) return [];
    return [{ date: formatDay(day), ...Object.fromEntries(entries.map(([name], at) => [name, wealth[at]])) }];
  });
}
