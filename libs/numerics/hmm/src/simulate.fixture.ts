import { seededRandom } from '@leadline/domain';
import type { Observations } from './types';

interface Simulation {
  rows: number;
  states?: number;
  columns?: number;
  /** The spread of the states' means, in standard deviations of the noise. */
  separation?: number;
  stay?: number;
  seed?: number;
}

function simulatePath({ rows, states = 2, stay = 0.95, seed = 1 }: Simulation) {
  const random = seededRandom(seed);
  let state = 0;
  const path = Int32Array.from({ length: rows }, () => {
    if (random.uniform() > stay) state = (state + 1 + random.integer(states - 1)) % states;
    return state;
  });
  return { path, random };
}

/** Gaussian regimes with correlated columns. The states' means rise with their number. */
export function simulate(simulation: Simulation): Observations & { path: Int32Array; means: number[][] } {
  const { rows, states = 2, columns = 1, separation = 2 } = simulation;
  const { path, random } = simulatePath(simulation);
  const means = Array.from({ length: states }, (_, state) =>
    Array.from(
      { length: columns },
      () => separation * (state / (states - 1) + (states > 2 ? 0.3 * random.normal() : 0)),
    ),
  );
  const values = new Float64Array(rows * columns);
  for (let row = 0; row < rows; row++) {
    const common = 0.6 * random.normal();
    for (let column = 0; column < columns; column++) {
      values[row * columns + column] = means[path[row]][column] + common + 0.8 * random.normal();
    }
  }
  return { values, rows, columns, path, means };
}

/** Each state favours one symbol. */
export function simulateSymbols(simulation: Simulation, symbols: number): Observations {
  const { path, random } = simulatePath(simulation);
  const values = Float64Array.from(path, (state) =>
    random.uniform() < 0.6 ? state % symbols : random.integer(symbols),
  );
  return { values, rows: simulation.rows, columns: 1 };
}

export function table(rows: number[][]): Observations {
  return { values: Float64Array.from(rows.flat()), rows: rows.length, columns: rows[0].length };
}

export function withGaps(data: Observations, share: number, seed = 1): Observations {
  const random = seededRandom(seed);
  return { ...data, values: data.values.map((value) => (random.uniform() < share ? NaN : value)) };
}

export const FACTOR_LOADINGS = [0.8, 0.6, 0.5, 0.4];

/** Four inputs on a factor whose mean is 0 or 3, with coefficients of 0.3 on its lag and -0.3 on the noise's. */
export function simulateFactor(rows: number, trend = 0): Observations & { path: Int32Array } {
  const { path, random } = simulatePath({ rows });
  const noise = FACTOR_LOADINGS.map(() => 0);
  let cycle = 0;
  const values = Array.from(path).flatMap((state, row) => {
    cycle = 0.3 * cycle + random.normal();
    return FACTOR_LOADINGS.map((loading, column) => {
      noise[column] = -0.3 * noise[column] + 0.6 * random.normal();
      return loading * (3 * state + cycle + (trend * row) / rows) + noise[column];
    });
  });
  return { values: Float64Array.from(values), rows, columns: FACTOR_LOADINGS.length, path };
}
