import { Refusal } from '@leadline/domain';

/** Annualised. */
export interface Moments {
  means: number[];
  covariance: number[][];
}

export interface MomentSettings {
  periodsPerYear: number;
  /** The weight, from 0 to 1, of a target with equal variances and no correlation. Defaults to `ledoit-wolf`. */
  shrinkage?: 'ledoit-wolf' | number;
}

export function dot(left: ArrayLike<number>, right: ArrayLike<number>): number {
  let total = 0;
  for (let index = 0; index < left.length; index++) total += left[index] * right[index];
  return total;
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** Ledoit and Wolf (2004): the sample covariance's noise as a share of its distance from the target. */
function ledoitWolf(deviations: Float64Array[], sample: number[][], meanVariance: number): number {
  const rows = deviations[0].length;
  const squaredLengths = new Float64Array(rows);
  for (const column of deviations) for (let row = 0; row < rows; row++) squaredLengths[row] += column[row] ** 2;
  const squaredNorm = sum(sample.map((row) => dot(row, row)));
  const noise = (dot(squaredLengths, squaredLengths) / rows - squaredNorm) / rows;
  const distance = squaredNorm - sample.length * meanVariance ** 2;
  return distance > 0 ? Math.min(1, Math.max(0, noise / distance)) : 0;
}

function centredColumn(returns: Float64Array, assets: number, asset: number): { mean: number; column: Float64Array } {
  const column = new Float64Array(returns.length / assets);
  let total = 0;
  for (let row = 0; row < column.length; row++) total += column[row] = returns[row * assets + asset];
  if (!Number.isFinite(total)) throw new Refusal(`Asset ${asset + 1} has a missing or infinite return.`);
  const mean = total / column.length;
  for (let row = 0; row < column.length; row++) column[row] -= mean;
  return { mean, column };
}

/** `returns`: simple returns, rows x assets. */
export function estimateMoments(returns: Float64Array, assets: number, settings: MomentSettings): Moments {
  const { periodsPerYear, shrinkage = 'ledoit-wolf' } = settings;
  const rows = returns.length / assets;
  if (!Number.isInteger(rows)) throw new RangeError(`${returns.length} returns do not fill rows of ${assets} assets`);
  if (rows < 2) throw new Refusal(`A covariance needs at least 2 rows of returns, and there are ${rows}.`);
  if (shrinkage !== 'ledoit-wolf' && !(shrinkage >= 0 && shrinkage <= 1)) {
    throw new Refusal(`Shrinkage must be "ledoit-wolf" or a number from 0 to 1, not ${shrinkage}.`);
  }

  const centred = Array.from({ length: assets }, (_, asset) => centredColumn(returns, assets, asset));
  const deviations = centred.map(({ column }) => column);
  const sample = deviations.map(() => new Array<number>(assets));
  for (let i = 0; i < assets; i++) {
    for (let j = 0; j <= i; j++) sample[i][j] = sample[j][i] = dot(deviations[i], deviations[j]) / rows;
  }
  const meanVariance = sum(sample.map((row, asset) => row[asset])) / assets;
  const weight = shrinkage === 'ledoit-wolf' ? ledoitWolf(deviations, sample, meanVariance) : shrinkage;
  return {
    means: centred.map(({ mean }) => mean * periodsPerYear),
    covariance: sample.map((row, i) =>
      row.map((cell, j) => ((1 - weight) * cell + (i === j ? weight * meanVariance : 0)) * periodsPerYear),
    ),
  };
}
