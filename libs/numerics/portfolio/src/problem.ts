import { Refusal } from '@leadline/domain';
import { dot, sum, type Moments } from './moments';

/** Rates are annual fractions, and bounds are shares of wealth. Negative cash is borrowing at the risk-free rate. */
export interface PortfolioProblem {
  moments: Moments;
  riskFree: number;
  bounds: { min: number[]; max: number[] };
  cash: { min: number; max: number };
}

export interface Portfolio {
  weights: number[];
  cash: number;
  /** Includes the interest on cash. */
  expectedReturn: number;
  volatility: number;
  /** Present when the floor or cap could not be met. */
  note?: string;
}

/** Weights closer than this to a bound or to zero differ from it only by the solver's rounding. */
const DUST = 1e-8;

export function percent(fraction: number): string {
  return `${Number((100 * fraction).toPrecision(4))}%`;
}

export function checkProblem({ moments: { means, covariance }, riskFree, bounds, cash }: PortfolioProblem): void {
  if (means.length === 0) throw new Refusal('A portfolio needs at least one asset.');
  if ([bounds.min, bounds.max, covariance, ...covariance].some(({ length }) => length !== means.length)) {
    throw new Refusal(`The weight bounds and the covariance must each cover all ${means.length} assets.`);
  }
  const inputs = {
    'expected returns': means,
    covariances: covariance.flat(),
    'risk-free rate': [riskFree],
    'weight bounds': [...bounds.min, ...bounds.max],
    'cash bounds': [cash.min, cash.max],
  };
  for (const [name, values] of Object.entries(inputs)) {
    if (!values.every(Number.isFinite)) throw new Refusal(`The portfolio's ${name} must be finite.`);
  }
  const [min, max] = [bounds.min.concat(cash.min), bounds.max.concat(cash.max)];
  const crossed = min.findIndex((least, asset) => least > max[asset]);
  if (crossed >= 0) {
    const name = crossed < means.length ? `asset ${crossed + 1}` : 'cash';
    throw new Refusal(
      `The minimum weight of ${name}, ${percent(min[crossed])}, is above its maximum, ${percent(max[crossed])}.`,
    );
  }
  if (sum(min) > 1 + DUST) {
    throw new Refusal(`The minimum weights, with cash, add up to ${percent(sum(min))}. They must allow 100%.`);
  }
  if (sum(max) < 1 - DUST) {
    throw new Refusal(`The maximum weights, with cash, add up to only ${percent(sum(max))}. They must allow 100%.`);
  }
}

export function excessReturns({ moments, riskFree }: PortfolioProblem): number[] {
  return moments.means.map((mean) => mean - riskFree);
}

export function covarianceMatrix({ moments }: PortfolioProblem, left: number[], right: number[]): number {
  return sum(moments.covariance.map((row, asset) => left[asset] * dot(row, right)));
}

export function portfolioVolatility(problem: PortfolioProblem, weights: number[]): number {
  return Math.sqrt(Math.max(0, covarianceMatrix(problem, weights, weights)));
}

/** Weights with the highest expected return that the bounds allow: fill the best holdings first. */
export function boldestWeights(problem: PortfolioProblem): number[] {
  const excess = [...excessReturns(problem), 0];
  const max = [...problem.bounds.max, problem.cash.max];
  const holdings = [...problem.bounds.min, problem.cash.min];
  let spare = 1 - sum(holdings);
  for (const index of [...excess.keys()].sort((a, b) => excess[b] - excess[a])) {
    const added = Math.min(spare, max[index] - holdings[index]);
    holdings[index] += added;
    spare -= added;
  }
  return holdings.slice(0, -1);
}

/** Puts holdings that are on a bound, or at zero, exactly there; the freest holding takes up the difference. */
export function describePortfolio(problem: PortfolioProblem, solved: number[]): Portfolio {
  const min = [...problem.bounds.min, problem.cash.min];
  const max = [...problem.bounds.max, problem.cash.max];
  const stops = min.map((least, index) => [least, max[index], 0]);
  const holdings = [...solved, 1 - sum(solved)].map((raw, index) => {
    const weight = Math.min(max[index], Math.max(min[index], raw));
    return stops[index].find((stop) => Math.abs(weight - stop) < DUST) ?? weight;
  });
  const room = holdings.map((weight, index) => Math.min(...stops[index].map((stop) => Math.abs(weight - stop))));
  const freest = room.indexOf(Math.max(...room));
  if (room[freest] > 0) holdings[freest] += 1 - sum(holdings);

  const weights = holdings.slice(0, -1);
  return {
    weights,
    cash: holdings[weights.length],
    expectedReturn: problem.riskFree + dot(weights, excessReturns(problem)),
    volatility: portfolioVolatility(problem, weights),
  };
}
