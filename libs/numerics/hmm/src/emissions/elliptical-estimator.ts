import type { Random } from '@leadline/domain';
import { cholesky, diagonalMatrix, filled, tabulate, timesTransposed, zeros, type Matrix } from '../matrix';
import { columnName } from '../observations';
import type { Settings } from '../settings';
import type { EllipticalParameters, Observations } from '../types';
import type { Workspace } from '../workspace';
import { add, Elliptical, type Statistics } from './elliptical';
import { thinStateFlaw, twinStatesFlaw, VARIANCE_FLOOR, type Estimator } from './emission';
import { Starts } from './starts';
import { boundDegrees } from './tails';

const STARTING_DEGREES = 8;
/** A variance below this share of the squared values is rounding error. */
const ROUNDING = 1e-13;

export class EllipticalEstimator extends Elliptical implements Estimator<EllipticalParameters> {
  private readonly tied: boolean;
  private readonly estimatesDegrees: boolean;
  private starts?: Starts;

  constructor(
    workspace: Workspace,
    private readonly data: Observations,
    private readonly settings: Settings,
  ) {
    const { states, covariance, emission } = settings;
    super(workspace, data, { states, diagonal: covariance === 'diagonal', heavyTailed: emission === 'student-t' });
    this.tied = covariance === 'tied';
    this.estimatesDegrees = emission === 'student-t' && settings.degreesOfFreedom === undefined;
  }

  start(index: number, random: Random): { emission: EllipticalParameters; transitions: Matrix } {
    this.starts ??= new Starts(this.data, this.shape.states, this.tied);
    const { means, variances, transitions } = this.starts.get(index, random);
    const covariances = this.perState((state) => diagonalMatrix(variances[state]));
    const degreesOfFreedom = this.tails && (this.settings.degreesOfFreedom ?? STARTING_DEGREES);
    return { emission: { means, covariances, degreesOfFreedom }, transitions };
  }

  reestimate(parameters: EllipticalParameters): EllipticalParameters {
    const statistics = this.statistics(parameters);
    const means = tabulate(statistics.length, (state) => recentre(statistics[state], parameters.means[state]));
    for (let state = 1; this.tied && state < statistics.length; state++) add(statistics[0], statistics[state]);
    const covariances = this.perState((state) => this.covariance(statistics[state]));
    let { degreesOfFreedom } = parameters;
    if (this.estimatesDegrees) degreesOfFreedom = this.tails?.reestimateDegrees(degreesOfFreedom ?? STARTING_DEGREES);
    return { means, covariances, degreesOfFreedom };
  }

  encode({ means, covariances, degreesOfFreedom = 1 }: EllipticalParameters, vector: number[]): void {
    for (const mean of means) for (const value of mean) vector.push(value);
    for (let state = 0; state < (this.tied ? 1 : means.length); state++) {
      const lower = cholesky(covariances[state]);
      for (let a = 0; a < this.columns; a++) for (let b = 0; b <= a; b++) vector.push(lower[a][b]);
    }
    if (this.estimatesDegrees) vector.push(1 / degreesOfFreedom);
  }

  decode(read: () => number): EllipticalParameters {
    const { columns } = this;
    const means = zeros(this.shape.states, columns);
    for (const mean of means) for (let a = 0; a < columns; a++) mean[a] = read();
    const covariances = this.perState(() => {
      const lower = zeros(columns, columns);
      for (let a = 0; a < columns; a++) {
        for (let b = 0; b <= a; b++) lower[a][b] = read();
        lower[a][a] = Math.max(lower[a][a], Math.sqrt(VARIANCE_FLOOR));
      }
      return timesTransposed(lower, lower);
    });
    const fixed = this.tails && this.settings.degreesOfFreedom;
    return {
      means,
      covariances,
      degreesOfFreedom: this.estimatesDegrees ? boundDegrees(1 / Math.max(read(), 0)) : fixed,
    };
  }

  flaw({ means, covariances }: EllipticalParameters, occupancy: number[]): string | undefined {
    const rowsNeeded = this.tied ? 2 : 2 + (this.shape.diagonal ? 1 : this.columns);
    const distance = (a: number, b: number): number => {
      let largest = 0;
      covariances[a].forEach((row, i) => {
        largest = Math.max(largest, Math.abs(means[a][i] - means[b][i]) / Math.sqrt(row[i]));
        for (let j = 0; j <= i; j++) {
          largest = Math.max(
            largest,
            Math.abs(row[j] - covariances[b][i][j]) / Math.sqrt(row[i] * covariances[a][j][j]),
          );
        }
      });
      return largest;
    };
    return (
      thinStateFlaw(occupancy, rowsNeeded) ??
      this.collapse(means, covariances) ??
      twinStatesFlaw(means.length, distance)
    );
  }

  private collapse(means: Matrix, covariances: Matrix[]): string | undefined {
    for (const [state, covariance] of covariances.entries()) {
      const column = cholesky(covariance).findIndex(
        (row, a) => row[a] ** 2 < 2 * Math.max(VARIANCE_FLOOR, ROUNDING * (covariance[a][a] + means[state][a] ** 2)),
      );
      if (column < 0) continue;
      return (
        `A state's variance has collapsed in ${columnName(this.data, column)}, on rows where it repeats one value ` +
        'or follows the other inputs exactly. Use a tied covariance, fewer states, or leave that input out.'
      );
    }
    return undefined;
  }

  private covariance({ rows, squares }: Statistics): Matrix {
    for (let a = 0; a < this.columns; a++) {
      for (let b = 0; b <= a; b++) squares[a][b] = this.shape.diagonal && b < a ? 0 : squares[a][b] / (rows || 1);
    }
    const lower = cholesky(squares, VARIANCE_FLOOR);
    return timesTransposed(lower, lower);
  }

  private perState(covariance: (state: number) => Matrix): Matrix[] {
    const first = covariance(0);
    return tabulate(this.shape.states, (state) => (state === 0 || this.tied ? first : covariance(state)));
  }
}

/** Returns the new mean, and moves the squares to be about it. */
function recentre({ weight, deviations, squares }: Statistics, mean: number[]): number[] {
  const moved = filled(mean.length, 0);
  for (let a = 0; a < mean.length; a++) {
    const shift = deviations[a] / (weight || 1);
    moved[a] = mean[a] + shift;
    for (let b = 0; b <= a; b++) squares[a][b] -= shift * deviations[b];
    squares[a][a] += ROUNDING * weight * moved[a] ** 2;
  }
  return moved;
}
