import { Features } from '../features';
import { dot, filled, invert, tabulate, zeros, type Matrix } from '../matrix';
import { Trellis } from '../trellis';
import type { EllipticalParameters, Observations } from '../types';
import type { Workspace } from '../workspace';
import { LOG_TWO_PI, type Emission } from './emission';
import { Tails } from './tails';

export interface EllipticalShape {
  states: number;
  diagonal: boolean;
  heavyTailed: boolean;
  /** Subtracted from the observations, so that squaring them loses no digits. The means must be shifted alike. */
  centres?: number[];
}

/** A state's expected sufficient statistics, about its present mean, with missing cells filled in by regression. */
export interface Statistics {
  rows: number;
  /** The same as `rows`, but for Student's t, where far rows weigh less. */
  weight: number;
  deviations: number[];
  /** Only the lower triangle is kept in a total. */
  squares: Matrix;
}

/** Gaussian and Student-t emissions. A pattern is a set of columns present, whose density is the marginal over those. */
export class Elliptical implements Emission<EllipticalParameters> {
  readonly trellis: Trellis;
  protected readonly tails?: Tails;
  protected readonly columns: number;
  private readonly features: Features;
  private readonly patterns: number[][];
  /** For each pattern and state, of the columns present, at the parameters last written. */
  private readonly precisions: Matrix[] = [];

  constructor(
    workspace: Workspace,
    data: Observations,
    protected readonly shape: EllipticalShape,
  ) {
    const { rows, columns, values } = data;
    const { states, diagonal, centres = filled(columns, 0) } = shape;
    const { patterns, patternOfRow } = findPatterns(data);
    this.columns = columns;
    this.patterns = patterns;
    this.trellis = new Trellis(workspace, rows, states);
    this.features = new Features(this.trellis, { columns, diagonal, patternOfRow, patterns: patterns.length });
    if (shape.heavyTailed)
      this.tails = new Tails(
        this.trellis,
        this.features,
        patterns.map(({ length }) => length),
      );
    const stored = workspace.view(this.features.values, rows * columns);
    for (let cell = 0; cell < values.length;) {
      for (let column = 0; column < columns; column++, cell++) stored[cell] = values[cell] - centres[column] || 0;
    }
  }

  writeLikelihoods({ means, covariances, degreesOfFreedom = Infinity }: EllipticalParameters): void {
    for (let pattern = 0; pattern < this.patterns.length; pattern++) {
      const present = this.patterns[pattern];
      let inverted = invert(this.select(covariances[0], present));
      for (let state = 0; state < means.length; state++) {
        if (state > 0 && covariances[state] !== covariances[0])
          inverted = invert(this.select(covariances[state], present));
        const { inverse, logDeterminant } = inverted;
        this.precisions[pattern * means.length + state] = inverse;
        const constant = this.tails ? 1 : -(present.length * LOG_TWO_PI + logDeterminant) / 2;
        this.writeQuadratic(pattern, state, means[state], inverse, this.tails ? 1 / degreesOfFreedom : -0.5, constant);
        this.tails?.setState(pattern, state, logDeterminant, degreesOfFreedom);
      }
    }
    if (this.tails) this.tails.writeLikelihoods();
    else this.features.project();
  }

  /** After the trellis has run at these parameters. */
  protected statistics({ means, covariances, degreesOfFreedom = Infinity }: EllipticalParameters): Statistics[] {
    const { columns, patterns } = this;
    if (this.tails) this.tails.accumulate();
    else this.features.accumulate();
    return tabulate(means.length, (state) => {
      const total = { rows: 0, weight: 0, deviations: filled(columns, 0), squares: zeros(columns, columns) };
      for (let pattern = 0; pattern < patterns.length; pattern++) {
        const present = patterns[pattern];
        if (present.length === 0) continue;
        const seen = this.observed(pattern, state, means[state], 1 + present.length / degreesOfFreedom);
        if (present.length === columns) add(total, seen);
        else addCompleted(total, seen, present, covariances[state], this.precisions[pattern * means.length + state]);
      }
      return total;
    });
  }

  /** Sets the coefficients of constant + factor (x - mean)' precision (x - mean). */
  private writeQuadratic(
    pattern: number,
    state: number,
    mean: number[],
    precision: Matrix,
    factor: number,
    constant: number,
  ): void {
    const { features } = this;
    const present = this.patterns[pattern];
    for (let i = 0; i < present.length; i++) {
      const a = present[i];
      let pull = 0;
      for (let j = 0; j < present.length; j++) pull += factor * precision[i][j] * mean[present[j]];
      constant += pull * mean[a];
      features.setCoefficient(pattern, state, features.linear(a), -2 * pull);
      for (let j = this.shape.diagonal ? i : 0; j <= i; j++) {
        features.setCoefficient(
          pattern,
          state,
          features.product(a, present[j]),
          (j < i ? 2 : 1) * factor * precision[i][j],
        );
      }
    }
    features.setCoefficient(pattern, state, 0, constant);
  }

  /** Over the columns present. `factor` completes the weights of Student's t. */
  private observed(pattern: number, state: number, mean: number[], factor: number): Statistics {
    const { features } = this;
    const present = this.patterns[pattern];
    const weight = factor * features.moment(pattern, state, 0);
    const deviations = filled(present.length, 0);
    const squares = zeros(present.length, present.length);
    for (let i = 0; i < present.length; i++) {
      const a = present[i];
      const total = factor * features.moment(pattern, state, features.linear(a));
      deviations[i] = total - weight * mean[a];
      for (let j = this.shape.diagonal ? i : 0; j <= i; j++) {
        const raw = factor * features.moment(pattern, state, features.product(a, present[j]));
        squares[i][j] = squares[j][i] = raw - total * mean[present[j]] - mean[a] * deviations[j];
      }
    }
    return { rows: this.tails?.rows(pattern, state) ?? weight, weight, deviations, squares };
  }

  private select(covariance: Matrix, present: number[]): Matrix {
    if (present.length === this.columns) return covariance;
    const part = zeros(present.length, present.length);
    for (let i = 0; i < present.length; i++) {
      for (let j = 0; j < present.length; j++) part[i][j] = covariance[present[i]][present[j]];
    }
    return part;
  }
}

export function add(total: Statistics, { rows, weight, deviations, squares }: Statistics): void {
  total.rows += rows;
  total.weight += weight;
  for (let a = 0; a < deviations.length; a++) {
    total.deviations[a] += deviations[a];
    for (let b = 0; b <= a; b++) total.squares[a][b] += squares[a][b];
  }
}

/** Extends statistics to every column: the regression on those present, plus the variance that it leaves. */
function addCompleted(
  total: Statistics,
  seen: Statistics,
  present: number[],
  covariance: Matrix,
  precision: Matrix,
): void {
  const { rows, deviations, squares } = seen;
  const slopes = zeros(covariance.length, present.length);
  const excess = filled(present.length, 0);
  total.rows += rows;
  total.weight += seen.weight;
  for (let a = 0; a < covariance.length; a++) {
    for (let i = 0; i < present.length; i++) {
      for (let j = 0; j < present.length; j++) slopes[a][i] += covariance[a][present[j]] * precision[i][j];
    }
    for (let i = 0; i < present.length; i++) excess[i] = dot(slopes[a], squares[i]) - rows * covariance[a][present[i]];
    total.deviations[a] += dot(slopes[a], deviations);
    for (let b = 0; b <= a; b++) total.squares[a][b] += rows * covariance[a][b] + dot(excess, slopes[b]);
  }
}

function findPatterns({ values, rows, columns }: Observations): { patterns: number[][]; patternOfRow: Int32Array } {
  const patterns: number[][] = [];
  const numbers = new Map<string, number>();
  const patternOfRow = new Int32Array(rows);
  const all = tabulate(columns, (column) => column);
  for (let row = 0; row < rows; row++) {
    let same = row > 0;
    for (let cell = row * columns; same && cell < (row + 1) * columns; cell++) {
      same = Number.isNaN(values[cell]) === Number.isNaN(values[cell - columns]);
    }
    if (same) {
      patternOfRow[row] = patternOfRow[row - 1];
      continue;
    }
    const present = all.filter((column) => !Number.isNaN(values[row * columns + column]));
    const key = String.fromCharCode(...present);
    patternOfRow[row] = numbers.get(key) ?? patterns.push(present) - 1;
    numbers.set(key, patternOfRow[row]);
  }
  return { patterns, patternOfRow };
}
