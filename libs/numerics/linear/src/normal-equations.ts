export interface LinearFit {
  intercept: number;
  /** One for each column. A column that the others already determine has 0, unless a penalty shares the effect out. */
  coefficients: number[];
}

/** A column counts as determined by those before it when they explain all but this share of its sum of squares. */
const DEPENDENT = 1e-12;

/** The prediction of a ridge for one row of inputs, or the log-odds of a logit. */
export function linearScore({ intercept, coefficients }: LinearFit, inputs: ArrayLike<number>): number {
  let score = intercept;
  for (let column = 0; column < coefficients.length; column++) score += coefficients[column] * inputs[column];
  return score;
}

/** Moves a fit on centred columns back to the columns as they were given. */
export function uncentre(intercept: number, coefficients: number[], means: number[]): LinearFit {
  return { intercept: intercept - linearScore({ intercept: 0, coefficients }, means), coefficients };
}

/**
 * Solves `matrix x = target` by Cholesky's method, given the lower triangle of a positive semi-definite matrix.
 * Collinear inputs are ordinary, as with the probabilities of all of a regime's states, so a dependent unknown is set to 0.
 */
export function solveSemidefinite(lowerTriangle: number[][], target: number[]): number[] {
  const factor = lowerTriangle.map((row) => [...row]);
  const divide = (value: number, pivot: number): number => (pivot === 0 ? 0 : value / pivot);
  factor.forEach((row, at) => {
    for (let column = 0; column <= at; column++) {
      let rest = row[column];
      for (let k = 0; k < column; k++) rest -= row[k] * factor[column][k];
      if (column < at) row[column] = divide(rest, factor[column][column]);
      else row[at] = rest > DEPENDENT * row[at] ? Math.sqrt(rest) : 0;
    }
  });
  const solution = [...target];
  for (let row = 0; row < solution.length; row++) {
    for (let k = 0; k < row; k++) solution[row] -= factor[row][k] * solution[k];
    solution[row] = divide(solution[row], factor[row][row]);
  }
  for (let row = solution.length - 1; row >= 0; row--) {
    for (let k = row + 1; k < solution.length; k++) solution[row] -= factor[k][row] * solution[k];
    solution[row] = divide(solution[row], factor[row][row]);
  }
  return solution;
}
