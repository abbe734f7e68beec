import { solveDual } from './dual-solver';
import { loadPrimalSolver } from './primal-solver';
import type { PortfolioProblem } from './problem';
import { toQuadraticProgram } from './program';

/** The weights of least variance whose excess return reaches the floor, which must be attainable. */
export type LeastRisk = (problem: PortfolioProblem, excessReturnFloor: number) => number[];

export async function loadSolver(): Promise<LeastRisk> {
  const solvePrimal = await loadPrimalSolver();
  return (problem, floor) => {
    const program = toQuadraticProgram(problem, floor);
    return solvePrimal(program) ?? solveDual(program);
  };
}
