import { solveQP } from 'quadprog';
import type { Program } from './program';

/** Loosens every constraint, so that rounding cannot rule out a problem with a single feasible point. */
const SLACK = 1e-11;

function fromOne(values: number[]): number[] {
  return [0, ...values];
}

/**
 * Goldfarb and Idnani's method, for the one problem in some thousands that defeats HiGHS in every form.
 * It comes second because it is slow on many assets, and frail where few portfolios are feasible.
 */
export function solveDual({ risk, excess, floor, bounds, invested }: Program): number[] {
  const coefficients = excess.map((value, asset) => {
    const own = excess.map((_, other) => Number(other === asset));
    return [value, 1, -1, ...own, ...own.map((one) => -one)];
  });
  const limits = [floor, invested.min, -invested.max, ...bounds.min, ...bounds.max.map((max) => -max)];
  const { solution, message } = solveQP(
    [[], ...risk.map(fromOne)],
    fromOne(excess.map(() => 0)),
    [[], ...coefficients.map(fromOne)],
    fromOne(limits.map((limit) => limit - SLACK)),
  );
  if (message) throw new Error(`Neither solver found an optimum for a feasible portfolio problem: ${message}`);
  return solution.slice(1);
}
