import { mean } from '@leadline/evaluation';
import { Design, type Curvature } from './design';
import { solveSemidefinite, uncentre, type LinearFit } from './normal-equations';

export interface LogitFit extends LinearFit {
  /**
   * False where no optimum exists: every outcome is the same or, with no penalty, the inputs separate the outcomes.
   * The probabilities are then all but 0 and 1.
   */
  converged: boolean;
}

const MAX_STEPS = 30;
const MAX_HALVINGS = 30;
/** Newton's method squares its error at each step, so a step that would gain this share of the loss is the last one needed. */
const LAST_GAIN = 1e-9;

export function sigmoid(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}

/**
 * Minimises the mean log loss plus `l2` times the sum of squared coefficients, by Newton's method. The intercept is not
 * penalised. `columns` holds each input's values by row, no value may be missing, and each outcome is 0 or 1.
 */
export function fitLogit(columns: ArrayLike<number>[], outcomes: ArrayLike<number>, l2: number): LogitFit {
  const rows = outcomes.length;
  const design = new Design(rows, columns.length + 1);
  design.setOutcomes(outcomes);
  const means = columns.map((column, at) => design.setCentred(at + 1, column));
  const penalised = (weights: number[]): Curvature => {
    const curvature = design.logitLoss(weights);
    for (let at = 1; at < weights.length; at++) {
      curvature.loss += l2 * rows * weights[at] ** 2;
      curvature.descent[at] -= 2 * l2 * rows * weights[at];
      curvature.hessian[at][at] += 2 * l2 * rows;
    }
    return curvature;
  };
  const finish = ([intercept, ...coefficients]: number[], converged: boolean): LogitFit => ({
    ...uncentre(intercept, coefficients, means),
    converged,
  });

  const rate = (mean(outcomes) * rows + 0.5) / (rows + 1);
  let weights = [Math.log(rate / (1 - rate)), ...columns.map(() => 0)];
  let here = penalised(weights);
  for (let steps = 0; steps < MAX_STEPS; steps++) {
    const [from, { loss, descent, hessian }] = [weights, here];
    const step = solveSemidefinite(hessian, descent);
    const moved = (share: number): number[] => from.map((weight, at) => weight + share * step[at]);
    const gain = step.reduce((sum, move, at) => sum + move * descent[at], 0);
    if (gain < LAST_GAIN * loss) return finish(moved(1), true);
    // Far from the optimum, a full step can overshoot.
    for (let halvings = 0; halvings < MAX_HALVINGS; halvings++) {
      weights = moved(2 ** -halvings);
      here = penalised(weights);
      if (here.loss <= loss) break;
    }
  }
  return finish(weights, false);
}
