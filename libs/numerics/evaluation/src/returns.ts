import { deviations, mean, meanProduct, requireAligned, type Values } from './statistics';

/** Returns that vary by less than this differ only by rounding. */
const NO_RISK = 1e-12;

/** Annualised, from returns above the risk-free rate. 0 for a portfolio that took no risk. */
export function sharpe(excessReturns: Values, periodsPerYear: number): number {
  return excessReturns.length < 2 ? NaN : mean(sharpeContributions(excessReturns, periodsPerYear));
}

/**
 * Each period's share in the Sharpe ratio, through the mean and through the volatility (the delta method).
 * Their mean is the ratio, and their mean's standard error is the ratio's.
 */
export function sharpeContributions(excessReturns: Values, periodsPerYear: number): number[] {
  requireAligned(excessReturns);
  const centred = deviations(excessReturns);
  const volatility = Math.sqrt(meanProduct(centred, centred));
  if (volatility < NO_RISK) return centred.map(() => 0);
  const ratio = mean(excessReturns) / volatility;
  return centred.map((deviation) => {
    const z = deviation / volatility;
    return Math.sqrt(periodsPerYear) * (ratio + z - (ratio * (z ** 2 - 1)) / 2);
  });
}

/** The deepest fall from a peak of compounded simple returns, as a positive share of that peak. */
export function maxDrawdown(returns: Values): number {
  requireAligned(returns);
  let [shareOfPeak, deepest] = [1, 0];
  for (let index = 0; index < returns.length; index++) {
    shareOfPeak = Math.min(1, shareOfPeak * (1 + returns[index]));
    deepest = Math.max(deepest, 1 - shareOfPeak);
  }
  return deepest;
}
