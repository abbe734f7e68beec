import type { Random } from '@leadline/domain';
import { stickyTransitions } from '../chain';
import { filled, tabulate, zeros, type Matrix } from '../matrix';
import { sampleIndices, thin } from '../observations';
import type { Observations } from '../types';

export interface Start {
  /** states x columns */
  means: Matrix;
  /** states x columns */
  variances: Matrix;
  transitions: Matrix;
}

/** In robust standard deviations. Outliers must not each draw a start to themselves. */
const CLIP = 6;
const LEAST_VARIANCE = 0.02;
const QUANTILE_ROWS = 128;
const AVERAGED_ROWS = 7;

/** Starting points for standardised data. Each is a guess at which rows belong together. */
export class Starts {
  private readonly columns: number;
  private readonly rows: number;
  /** rows x columns, clipped, with 0 for a missing cell. */
  private readonly sample: Float64Array;
  private level?: Float64Array;

  constructor(
    data: Observations,
    private readonly states: number,
    private readonly tied: boolean,
  ) {
    const { columns, values } = data;
    const chosen = sampleIndices(data.rows);
    this.columns = columns;
    this.rows = chosen.length;
    this.sample = new Float64Array(this.rows * columns);
    for (let row = 0; row < this.rows; row++) {
      for (let column = 0; column < columns; column++) {
        const value = values[chosen[row] * columns + column] || 0;
        this.sample[row * columns + column] = Math.min(Math.max(value, -CLIP), CLIP);
      }
    }
  }

  /** The first ten are mostly rules, so that the seed seldom decides between two summits. */
  get(index: number, random: Random): Start {
    return this.describe(this.guess(index, random));
  }

  private guess(index: number, random: Random): Int32Array {
    const level = (this.level ??= this.project(filled(this.columns, 1)));
    switch (index) {
      case 0:
        return this.splitAtQuantiles(level, 1);
      case 1:
        return this.splitAtQuantiles(level, 3);
      case 2:
        return this.splitAtQuantiles(this.tied ? level : level.map(Math.abs), 1 / 3);
      case 4:
        return this.splitAtQuantiles(movingAverage(level), 2);
      case 5:
        return this.splitAtQuantiles(movingAverage(this.project(filled(this.columns, 0).fill(1, 0, 1))), 0.7);
      case 7:
        return this.splitAtQuantiles(movingAverage(this.tied ? level : level.map(Math.abs)), this.tied ? 4 : 1);
    }
    if (index % 3 === 0) return this.cluster(random);
    if (index % 3 === 2) return this.splitByTime(random);
    const direction = filled(this.columns, 0).map(() => random.normal());
    return this.splitAtQuantiles(movingAverage(this.project(direction)), 1 + 2 * random.uniform());
  }

  private project(direction: number[]): Float64Array {
    const scores = new Float64Array(this.rows);
    for (let row = 0, cell = 0; row < this.rows; row++) {
      for (let column = 0; column < this.columns; column++) scores[row] += direction[column] * this.sample[cell++];
    }
    return scores;
  }

  /** A `skew` above 1 makes the low states the rare ones. */
  private splitAtQuantiles(scores: Float64Array, skew: number): Int32Array {
    const sorted = thin(scores, QUANTILE_ROWS).sort();
    const labels = new Int32Array(this.rows);
    for (let state = 1; state < this.states; state++) {
      const edge = sorted[Math.floor((state / this.states) ** skew * (sorted.length - 1))];
      for (let row = 0; row < this.rows; row++) if (scores[row] > edge) labels[row] = state;
    }
    return labels;
  }

  /** A random stretch of rows for each state but the first, which keeps the rest. */
  private splitByTime(random: Random): Int32Array {
    const labels = new Int32Array(this.rows);
    for (let state = 1; state < this.states; state++) {
      const length = Math.ceil((this.rows / this.states) * (0.05 + 0.95 * random.uniform() ** 2));
      const first = random.integer(this.rows - length + 1);
      labels.fill(state, first, first + length);
    }
    return labels;
  }

  /** Greedy k-means++: each centre is the best of a few rows, drawn by their squared distance from those before. */
  private cluster(random: Random): Int32Array {
    const labels = new Int32Array(this.rows);
    const nearest = this.distancesFrom(random.integer(this.rows));
    const tries = Math.ceil(Math.log2(this.states));
    for (let state = 1; state < this.states; state++) {
      const candidates = tabulate(tries, () => this.distancesFrom(drawByWeight(nearest, random)));
      const costs = candidates.map((distances) => sumOfLesser(distances, nearest));
      const distances = candidates[costs.indexOf(Math.min(...costs))];
      for (let row = 0; row < this.rows; row++) {
        if (distances[row] >= nearest[row]) continue;
        nearest[row] = distances[row];
        labels[row] = state;
      }
    }
    return labels;
  }

  private distancesFrom(centre: number): Float64Array {
    const { rows, columns, sample } = this;
    const distances = new Float64Array(rows);
    for (let column = 0; column < columns; column++) {
      const value = sample[centre * columns + column];
      for (let row = 0; row < rows; row++) distances[row] += (sample[row * columns + column] - value) ** 2;
    }
    return distances;
  }

  /** Each group's moments, with one imagined standard row, so that an empty group has some. */
  private describe(labels: Int32Array): Start {
    const { states, rows, columns, sample } = this;
    const counts = filled(states, 1);
    const means = zeros(states, columns);
    const variances = tabulate(states, () => filled(columns, 1));
    for (let row = 0; row < rows; row++) {
      const sums = means[labels[row]];
      const squares = variances[labels[row]];
      counts[labels[row]]++;
      for (let column = 0; column < columns; column++) {
        const value = sample[row * columns + column];
        sums[column] += value;
        squares[column] += value * value;
      }
    }
    const pooled = filled(columns, 0);
    for (let state = 0; state < states; state++) {
      for (let column = 0; column < columns; column++) {
        const mean = (means[state][column] /= counts[state]);
        variances[state][column] = Math.max(variances[state][column] / counts[state] - mean * mean, LEAST_VARIANCE);
        pooled[column] += (variances[state][column] * counts[state]) / (rows + states);
      }
    }
    return {
      means,
      variances: this.tied ? variances.fill(pooled) : variances,
      transitions: stickyTransitions(states, 0.9),
    };
  }
}

/** Centred, and unscaled. */
function movingAverage(scores: Float64Array): Float64Array {
  const averages = new Float64Array(scores.length);
  for (let row = 0; row < scores.length; row++) {
    for (let other = row - (AVERAGED_ROWS >> 1); other <= row + (AVERAGED_ROWS >> 1); other++) {
      averages[row] += scores[Math.min(Math.max(other, 0), scores.length - 1)];
    }
  }
  return averages;
}

function sumOfLesser(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let index = 0; index < a.length; index++) total += a[index] < b[index] ? a[index] : b[index];
  return total;
}

function drawByWeight(weights: Float64Array, random: Random): number {
  let left = random.uniform() * sumOfLesser(weights, weights);
  let index = 0;
  while (index < weights.length - 1 && (left -= weights[index]) > 0) index++;
  return index;
}
