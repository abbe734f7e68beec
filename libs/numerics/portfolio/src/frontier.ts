import type { LeastRisk } from './least-risk';
import { dot } from './moments';
import { boldestWeights, covarianceMatrix, excessReturns, portfolioVolatility, type PortfolioProblem } from './problem';

/** A portfolio with the least risk for its excess return. */
export interface Point {
  weights: number[];
  excess: number;
  volatility: number;
}

const TOLERANCE = 1e-9;
const MAX_STEPS = 100;

/** One problem's efficient frontier. */
export class Frontier {
  private readonly excess: number[];

  constructor(
    private readonly problem: PortfolioProblem,
    private readonly leastRisk: LeastRisk,
  ) {
    this.excess = excessReturns(problem);
  }

  at(excessReturnFloor: number): Point {
    return this.point(this.leastRisk(this.problem, excessReturnFloor));
  }

  safest(): Point {
    const { bounds, cash } = this.problem;
    const mayHoldOnlyCash =
      cash.min <= 1 && cash.max >= 1 && bounds.min.every((min, asset) => min <= 0 && bounds.max[asset] >= 0);
    return mayHoldOnlyCash ? this.point(this.excess.map(() => 0)) : this.at(-Infinity);
  }

  boldest(): Point {
    const boldest = this.point(boldestWeights(this.problem));
    const hasTies = new Set([0, ...this.excess]).size <= this.excess.length;
    return hasTies ? this.at(boldest.excess) : boldest;
  }

  /**
   * The point with this volatility, which lies between those of `below` and `above`. Weights are piecewise linear
   * along the frontier, so a secant through two points of the right piece lands on it exactly.
   */
  withVolatility(cap: number, below: Point, above: Point): Point {
    let [previous, latest] = [below, above];
    for (let step = 0; step < MAX_STEPS && above.excess - below.excess > TOLERANCE; step++) {
      const secant = this.crossing(cap, previous, latest).excess;
      const inside = secant > below.excess && secant < above.excess;
      [previous, latest] = [latest, this.at(inside ? secant : (below.excess + above.excess) / 2)];
      if (latest.volatility > cap) above = latest;
      else below = latest;
      if (Math.abs(latest.volatility - cap) <= TOLERANCE * cap) break;
    }
    return this.crossing(cap, below, above);
  }

  /** Where the line through two portfolios rises through a volatility; NaN if it never does. */
  private crossing(volatility: number, first: Point, second: Point): Point {
    const [from, to] = first.excess <= second.excess ? [first, second] : [second, first];
    const direction = to.weights.map((weight, asset) => weight - from.weights[asset]);
    const curvature = covarianceMatrix(this.problem, direction, direction);
    const slope = covarianceMatrix(this.problem, direction, from.weights);
    const room = volatility ** 2 - from.volatility ** 2;
    const distance = room === 0 ? 0 : room / (slope + Math.sqrt(slope ** 2 + curvature * room));
    return this.point(from.weights.map((weight, asset) => weight + distance * direction[asset]));
  }

  private point(weights: number[]): Point {
    return { weights, excess: dot(weights, this.excess), volatility: portfolioVolatility(this.problem, weights) };
  }
}
