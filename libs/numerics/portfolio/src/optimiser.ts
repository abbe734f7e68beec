import { Refusal } from '@leadline/domain';
import { Frontier } from './frontier';
import { loadSolver } from './least-risk';
import { checkProblem, percent, describePortfolio, type Portfolio, type PortfolioProblem } from './problem';

/** Tobin's portfolio: risky assets and a risk-free one. Floors and caps are annual fractions. */
export interface Optimiser {
  minimiseRisk(problem: PortfolioProblem, goal: { excessReturnFloor: number }): Portfolio;
  maximiseReturn(problem: PortfolioProblem, goal: { volatilityCap: number }): Portfolio;
  /** Evenly spaced in expected return, from the least risk to the highest return. */
  frontier(problem: PortfolioProblem, points: number): Portfolio[];
}

/** A goal missed by less than this was missed by rounding. */
const ROUNDING = 1e-12;

function minimiseRisk(problem: PortfolioProblem, frontier: Frontier, floor: number): Portfolio {
  if (!Number.isFinite(floor)) throw new Refusal(`The excess return floor must be a number, not ${floor}.`);
  const boldest = frontier.boldest();
  if (floor < boldest.excess) return describePortfolio(problem, frontier.at(floor).weights);
  const nearest = describePortfolio(problem, boldest.weights);
  if (floor <= boldest.excess + ROUNDING) return nearest;
  const note = `No portfolio within the bounds reaches the ${percent(floor)} excess return floor; this one has the highest, ${percent(nearest.expectedReturn - problem.riskFree)}.`;
  return { ...nearest, note };
}

function maximiseReturn(problem: PortfolioProblem, frontier: Frontier, cap: number): Portfolio {
  if (!(cap >= 0)) throw new Refusal(`The volatility cap must be 0 or more, not ${cap}.`);
  const boldest = frontier.boldest();
  if (boldest.volatility <= cap) return describePortfolio(problem, boldest.weights);
  const safest = frontier.safest();
  if (safest.volatility < cap) return describePortfolio(problem, frontier.withVolatility(cap, safest, boldest).weights);
  const nearest = describePortfolio(problem, safest.weights);
  if (safest.volatility <= cap + ROUNDING) return nearest;
  const note = `No portfolio within the bounds stays under the ${percent(cap)} volatility cap; this one has the lowest, ${percent(nearest.volatility)}.`;
  return { ...nearest, note };
}

function trace(problem: PortfolioProblem, frontier: Frontier, points: number): Portfolio[] {
  if (!Number.isInteger(points) || points < 2) throw new Refusal(`A frontier needs 2 or more points, not ${points}.`);
  const [safest, boldest] = [frontier.safest(), frontier.boldest()];
  const spacing = (boldest.excess - safest.excess) / (points - 1);
  const between = Array.from({ length: points - 2 }, (_, index) => frontier.at(safest.excess + (index + 1) * spacing));
  return [safest, ...between, boldest].map(({ weights }) => describePortfolio(problem, weights));
}

/** Loads the solver, so keep the optimiser for many problems. No result depends on the problems before it. */
export async function createOptimiser(): Promise<Optimiser> {
  const leastRisk = await loadSolver();
  const traceFrontier = (problem: PortfolioProblem): Frontier => {
    checkProblem(problem);
    return new Frontier(problem, leastRisk);
  };
  return {
    minimiseRisk: (problem, { excessReturnFloor }) => minimiseRisk(problem, traceFrontier(problem), excessReturnFloor),
    maximiseReturn: (problem, { volatilityCap }) => maximiseReturn(problem, traceFrontier(problem), volatilityCap),
    frontier: (problem, points) => trace(problem, traceFrontier(problem), points),
  };
}
