import { Refusal } from '@leadline/domain';
import { dot, filled, sum, tabulate, zeros, type Matrix } from './matrix';
import type { Expectation } from './trellis';
import type { Chain } from './types';

/** No fitted probability is lower, so that what never happened in training stays possible. */
const PROBABILITY_FLOOR = 1e-10;

export interface ChainSettings {
  start: 'stationary' | 'estimated';
  persistence: number;
  smoothing: number;
}

/** Scales weights to sum to 1, in place, with none below the floor. */
export function toDistribution(weights: number[]): number[] {
  const total = sum(weights);
  for (let index = 0; index < weights.length; index++) {
    weights[index] = total > 0 ? Math.max(weights[index] / total, PROBABILITY_FLOOR) : 1;
  }
  const raised = sum(weights);
  for (let index = 0; index < weights.length; index++) weights[index] /= raised;
  return weights;
}

/**
 * Grassmann, Taksar and Heyman's elimination, from the last state down. It never subtracts, so it stays accurate for
 * states that are almost never left. Each state's row is kept, and its column is divided by its chance of leaving.
 */
function eliminate(transitions: Matrix): Matrix {
  const reduced = transitions.map((row) => row.slice());
  for (let last = reduced.length - 1; last > 0; last--) {
    let leaving = 0;
    for (let to = 0; to < last; to++) leaving += reduced[last][to];
    reduced[last][last] = leaving;
    for (let from = 0; from < last; from++) {
      const share = (reduced[from][last] /= leaving);
      for (let to = 0; to < last; to++) reduced[from][to] += share * reduced[last][to];
    }
  }
  return reduced;
}

export function stationaryDistribution(transitions: Matrix, reduced = eliminate(transitions)): number[] {
  const weights = filled(transitions.length, 0);
  weights[0] = 1;
  for (let state = 1; state < weights.length; state++) {
    for (let from = 0; from < state; from++) weights[state] += weights[from] * reduced[from][state];
  }
  const total = sum(weights);
  for (let state = 0; state < weights.length; state++) weights[state] /= total;
  return weights;
}

export function stationaryChain(transitions: Matrix): Chain {
  return { transitions, initial: stationaryDistribution(transitions) };
}

/** Stays with probability `stay`, and otherwise moves to any other state alike. */
export function stickyTransitions(states: number, stay: number): Matrix {
  return tabulate(states, (from) => {
    const row = filled(states, states > 1 ? (1 - stay) / (states - 1) : 1);
    if (states > 1) row[from] = stay;
    return row;
  });
}

/** The M-step for the chain. */
export function reestimateChain(chain: Chain, { counts, first }: Expectation, settings: ChainSettings): Chain {
  const states = first.length;
  const weights = settings.start === 'stationary' ? countsBeforeFirstRow(chain, first) : zeros(states, states);
  for (let from = 0; from < states; from++) {
    for (let to = 0; to < states; to++) weights[from][to] += counts[from][to] + settings.smoothing;
    weights[from][from] += settings.persistence;
    toDistribution(weights[from]);
  }
  if (settings.start === 'stationary') return stationaryChain(weights);
  return { transitions: weights, initial: toDistribution(first.slice()) };
}

/**
 * A stationary start makes the first row evidence about the transitions too. Its gradient in transition (i, j) is
 * stationary[i] h[j], where (I - transitions) h = first / stationary - 1; as counts, that makes EM end at the true maximum.
 */
function countsBeforeFirstRow({ transitions }: Chain, first: number[]): Matrix {
  const states = first.length;
  const reduced = eliminate(transitions);
  const stationary = stationaryDistribution(transitions, reduced);
  const h = filled(states, 0);
  for (let state = 0; state < states; state++) h[state] = first[state] / stationary[state] - 1;
  for (let last = states - 1; last > 0; last--) {
    for (let from = 0; from < last; from++) h[from] += reduced[from][last] * h[last];
  }
  h[0] = 0;
  let least = 0;
  for (let state = 1; state < states; state++) {
    for (let to = 0; to < state; to++) h[state] += reduced[state][to] * h[to];
    h[state] /= reduced[state][state];
    least = Math.min(least, h[state]);
  }
  const counts = zeros(states, states);
  for (let from = 0; from < states; from++) {
    for (let to = 0; to < states; to++) counts[from][to] = stationary[from] * transitions[from][to] * (h[to] - least);
  }
  return counts;
}

export function chainLogPrior({ transitions }: Chain, { persistence, smoothing }: ChainSettings): number {
  let total = smoothing > 0 ? smoothing * sumOfLogs(transitions) : 0;
  for (let state = 0; persistence > 0 && state < transitions.length; state++) {
    total += persistence * Math.log(transitions[state][state]);
  }
  return total;
}

export function sumOfLogs(matrix: Matrix): number {
  let total = 0;
  for (const row of matrix) for (const value of row) total += Math.log(value);
  return total;
}

/** `order[k]` is the old number of the new state k. */
export function reorderChain({ transitions, initial }: Chain, order: number[]): Chain {
  return {
    transitions: order.map((from) => order.map((to) => transitions[from][to])),
    initial: order.map((state) => initial[state]),
  };
}

/** The state probabilities `steps` rows after a row whose probabilities are given. */
export function forecast({ transitions }: Chain, probabilities: ArrayLike<number>, steps: number): number[] {
  if (probabilities.length !== transitions.length) {
    throw new Refusal(
      `A forecast starts from one row of ${transitions.length} probabilities, not ${probabilities.length}.`,
    );
  }
  if (!Number.isSafeInteger(steps) || steps < 0) throw new Refusal(`Cannot forecast ${steps} steps ahead.`);
  const advance = (row: number[], matrix: Matrix): number[] => {
    const next = tabulate(row.length, (to) =>
      dot(
        row,
        matrix.map((from) => from[to]),
      ),
    );
    const total = sum(next);
    return next.map((probability) => probability / total);
  };
  let ahead = Array.from(probabilities);
  for (let power = transitions, left = steps; left > 0; left = Math.floor(left / 2)) {
    if (left % 2 === 1) ahead = advance(ahead, power);
    power = power.map((row, _, matrix) => advance(row, matrix));
  }
  return ahead;
}

/** In rows. The only state of a one-state model lasts for ever. */
export function expectedDurations({ transitions }: Chain): number[] {
  return transitions.map((row, state) => 1 / sum(row.filter((_, to) => to !== state)));
}
