import { mean } from '@leadline/evaluation';
import { centre, dotProducts, solveSemidefinite, uncentre, type LinearFit } from './normal-equations';

export interface LogitFit extends LinearFit {
  /**
   * False where no optimum exists: every outcome is the same or, with no penalty, the inputs separate the outcomes.
   * The probabilities are then all but 0 and 1.
   */
  converged: boolean;
}

const MAX_STEPS = 30;
/** Newton's method squares its error at each step, so a step that moves no log-odds by this much is the last one needed. */
const LAST_MOVE = 1e-5;
/** The curvature changes too little over a move of this size for a full step to overshoot, so the loss need not be checked. */
const SAFE_MOVE = 1;

export function sigmoid(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}

/**
 * Minimises the mean log loss plus `l2` times the sum of squared coefficients, by Newton's method. The intercept is not
 * penalised. `columns` holds each input's values by row, no value may be missing, and each outcome is 0 or 1.
 */
export function fitLogit(columns: ArrayLike<number>[], outcomes: ArrayLike<number>, l2: number): LogitFit {
  const rows = outcomes.length;
  const { means, centred } = centre(columns);
  const design = [new Float64Array(rows).fill(1), ...centred];
  const labels = new Float64Array(outcomes);
  const penalty = 2 * l2 * rows;
  const rate = (mean(labels) * rows + 0.5) / (rows + 1);
  let weights = design.map((_, at) => (at === 0 ? Math.log(rate / (1 - rate)) : 0));
  const logOdds = new Float64Array(rows).fill(weights[0]);
  const move = new Float64Array(rows);
  const newtonStep = newtonStepper(design, labels, penalty);

  let converged = false;
  for (let steps = 0; steps < MAX_STEPS && !converged; steps++) {
    const step = newtonStep(weights, logOdds);
    const largest = combine(design, step, move);
    const weightsAt = (share: number): number[] => weights.map((weight, at) => weight + share * step[at]);
    const lossAt = (share: number): number =>
      logLoss(logOdds, move, share, labels) +
      (penalty / 2) * weightsAt(share).reduce((sum, weight, at) => sum + (at === 0 ? 0 : weight ** 2), 0);
    let share = 1;
    if (largest > SAFE_MOVE) {
      const before = lossAt(0);
      while (share * largest > SAFE_MOVE && lossAt(share) > before) share /= 2;
    }
    weights = weightsAt(share);
    for (let row = 0; row < rows; row++) logOdds[row] += share * move[row];
    converged = largest < LAST_MOVE;
  }
  return { ...uncentre(weights[0], weights.slice(1), means), converged };
}

function newtonStepper(
  design: Float64Array[],
  labels: Float64Array,
  penalty: number,
): (weights: number[], logOdds: Float64Array) => number[] {
  const [residuals, variances, weighted] = [0, 1, 2].map(() => new Float64Array(labels.length));
  return (weights, logOdds) => {
    for (let row = 0; row < labels.length; row++) {
      const probability = sigmoid(logOdds[row]);
      residuals[row] = labels[row] - probability;
      variances[row] = probability * (1 - probability);
    }
    const descent = dotProducts(residuals, design);
    const hessian = design.map((column, at) => {
      for (let row = 0; row < column.length; row++) weighted[row] = column[row] * variances[row];
      return dotProducts(weighted, design, at + 1);
    });
    for (let at = 1; at < design.length; at++) {
      descent[at] -= penalty * weights[at];
      hessian[at][at] += penalty;
    }
    return solveSemidefinite(hessian, descent);
  };
}

/** Writes the weighted sum of the columns into `sums`, and gives its largest size. */
function combine(columns: Float64Array[], weights: number[], sums: Float64Array): number {
  sums.fill(0);
  columns.forEach((column, at) => {
    const weight = weights[at];
    for (let row = 0; row < sums.length; row++) sums[row] += weight * column[row];
  });
  let largest = 0;
  for (let row = 0; row < sums.length; row++) largest = Math.max(largest, Math.abs(sums[row]));
  return largest;
}

/** The summed log loss after a share of the move. */
function logLoss(logOdds: Float64Array, move: Float64Array, share: number, labels: Float64Array): number {
  let loss = 0;
  for (let row = 0; row < labels.length; row++) {
    const against = (1 - 2 * labels[row]) * (logOdds[row] + share * move[row]);
    loss += Math.max(against, 0) + Math.log1p(Math.exp(-Math.abs(against)));
  }
  return loss;
}
