import { maxDrawdown, sharpe } from '../returns';
import { deviations, mean, meanProduct } from '../statistics';
import type { Simulation } from './simulation';

/** What a desk asks of a trading record. Shares are of wealth, and rates are for a year of the market's own closes. */
export type Performance = Record<
  'sharpe' | 'annualReturn' | 'volatility' | 'drawdown' | 'worstDay' | 'turnover' | 'breakEvenBasisPoints',
  number
>;

export function measurePerformance(simulation: Simulation): Performance {
  const { returns, excessReturns, wealth, traded, closesPerYear } = simulation;
  const centred = deviations(returns);
  return {
    sharpe: sharpe(excessReturns, closesPerYear),
    annualReturn: wealth[wealth.length - 1] ** (closesPerYear / returns.length) - 1,
    volatility: Math.sqrt(meanProduct(centred, centred) * closesPerYear),
    drawdown: maxDrawdown(returns),
    worstDay: returns.reduce((worst, daily) => Math.min(worst, daily), Infinity),
    turnover: mean(traded) * closesPerYear,
    breakEvenBasisPoints: breakEvenCost(simulation) * 10_000,
  };
}

/** The cost, as a share of each trade, at which the same trades end level with cash. It is 0 if they lose when free. */
function breakEvenCost({ returns, excessReturns, traded, costs, ruinedOn }: Simulation): number {
  if (!traded.some((amount) => amount > 0)) return NaN;
  const beatsCash = (cost: number): boolean => {
    let lead = 1;
    for (let row = 0; row < returns.length; row++) {
      const growth = Math.max(0, 1 + returns[row] + costs[row] - cost * traded[row]);
      lead *= growth / (1 + returns[row] - excessReturns[row]);
    }
    return lead > 1;
  };
  if (ruinedOn !== undefined || !beatsCash(0)) return 0;
  let [low, high] = [0, 1];
  while (beatsCash(high)) high *= 2;
  while (high - low > 1e-10 * high && high > 1e-12) {
    const middle = (low + high) / 2;
    if (beatsCash(middle)) low = middle;
    else high = middle;
  }
  return low;
}
