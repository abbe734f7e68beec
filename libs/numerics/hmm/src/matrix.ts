// Matrices of a few rows, used in every EM iteration, where a library's checks would cost more than the arithmetic.
export type Matrix = number[][];

export function tabulate<T>(length: number, entry: (index: number) => T): T[] {
  const entries: T[] = [];
  for (let index = 0; index < length; index++) entries.push(entry(index));
  return entries;
}

export function filled(length: number, value: number): number[] {
  const vector = new Array<number>(length);
  // Writing a fraction first makes every vector an array of doubles to V8, which keeps the code that reads them fast.
  if (length > 0) vector[0] = 0.5;
  for (let index = 0; index < length; index++) vector[index] = value;
  return vector;
}

export function zeros(rows: number, columns: number): Matrix {
  const matrix = new Array<number[]>(rows);
  for (let row = 0; row < rows; row++) matrix[row] = filled(columns, 0);
  return matrix;
}

export function diagonalMatrix(diagonal: readonly number[]): Matrix {
  const matrix = zeros(diagonal.length, diagonal.length);
  diagonal.forEach((value, index) => (matrix[index][index] = value));
  return matrix;
}

export function sum(vector: readonly number[]): number {
  let total = 0;
  for (let index = 0; index < vector.length; index++) total += vector[index];
  return total;
}

export function dot(a: readonly number[], b: readonly number[]): number {
  let total = 0;
  for (let index = 0; index < a.length; index++) total += a[index] * b[index];
  return total;
}

/** a b' */
export function timesTransposed(a: Matrix, b: Matrix): Matrix {
  const product = zeros(a.length, b.length);
  for (let row = 0; row < a.length; row++) {
    for (let column = 0; column < b.length; column++) product[row][column] = dot(a[row], b[column]);
  }
  return product;
}

/** The lower Cholesky factor. A column's variance given those before it is raised to `floor`, or to rounding error. */
export function cholesky(matrix: Matrix, floor = 0): Matrix {
  const size = matrix.length;
  const lower = zeros(size, size);
  for (let row = 0; row < size; row++) {
    for (let column = 0; column <= row; column++) {
      let rest = matrix[row][column];
      for (let k = 0; k < column; k++) rest -= lower[row][k] * lower[column][k];
      lower[row][column] =
        column < row ? rest / lower[column][column] : Math.sqrt(Math.max(rest, floor, 1e-14 * matrix[row][row]));
    }
  }
  return lower;
}

/** Of a positive definite matrix. */
export function invert(matrix: Matrix): { inverse: Matrix; logDeterminant: number } {
  const lower = cholesky(matrix);
  const size = lower.length;
  const upper = zeros(size, size);
  let logDeterminant = 0;
  for (let row = 0; row < size; row++) {
    logDeterminant += 2 * Math.log(lower[row][row]);
    for (let column = 0; column <= row; column++) {
      let rest = column === row ? 1 : 0;
      for (let k = column; k < row; k++) rest -= lower[row][k] * upper[column][k];
      upper[column][row] = rest / lower[row][row];
    }
  }
  return { inverse: timesTransposed(upper, upper), logDeterminant };
}

/** Solves matrix x = target for a positive definite matrix. */
export function solve(matrix: Matrix, target: readonly number[], floor = 0): number[] {
  const lower = cholesky(matrix, floor);
  const x = filled(target.length, 0);
  for (let row = 0; row < x.length; row++) x[row] = (target[row] - dot(lower[row], x)) / lower[row][row];
  for (let row = x.length - 1; row >= 0; row--) {
    for (let k = row + 1; k < x.length; k++) x[row] -= lower[k][row] * x[k];
    x[row] /= lower[row][row];
  }
  return x;
}
