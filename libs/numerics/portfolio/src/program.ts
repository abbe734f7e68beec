import { excessReturns, type PortfolioProblem } from './problem';

/** Least variance under a return floor, as a quadratic program whose variances and returns are scaled to at most 1. */
export interface Program {
  risk: number[][];
  excess: number[];
  floor: number;
  bounds: PortfolioProblem['bounds'];
  /** Bounds on the sum of the weights. */
  invested: { min: number; max: number };
}

/** Added to each scaled variance, so that duplicated and constant assets leave one answer. */
const RIDGE = 1e-9;

export function toQuadraticProgram(problem: PortfolioProblem, excessReturnFloor: number): Program {
  const { moments, bounds, cash } = problem;
  const excess = excessReturns(problem);
  const varianceUnit = Math.max(...moments.covariance.map((row, asset) => row[asset])) || 1;
  const returnUnit = Math.max(...excess.map(Math.abs)) || 1;
  return {
    risk: moments.covariance.map((row, i) => row.map((cell, j) => cell / varianceUnit + (i === j ? RIDGE : 0))),
    excess: excess.map((value) => value / returnUnit),
    floor: excessReturnFloor / returnUnit,
    bounds,
    invested: { min: 1 - cash.max, max: 1 - cash.min },
  };
}
