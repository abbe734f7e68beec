import { Refusal, type Random } from '@leadline/domain';
import { Features } from '../features';
import { dot, filled, solve, sum, tabulate, zeros, type Matrix } from '../matrix';
import { Trellis } from '../trellis';
import type { AutoregressionParameters, Observations } from '../types';
import type { Workspace } from '../workspace';
import { LOG_TWO_PI, thinStateFlaw, twinStatesFlaw, VARIANCE_FLOOR, type Estimator } from './emission';
import { Starts } from './starts';

const MAX_PATHS = 1024;
const WHOLE = 1;

/** 1 for each row that has its value and all of its lags. The likelihood is conditional on the other rows. */
export function wholeRows({ values, rows }: Observations, order: number): Int32Array {
  const whole = new Int32Array(rows);
  for (let row = 0, unbroken = 0; row < rows; row++) {
    unbroken = Number.isNaN(values[row]) ? 0 : unbroken + 1;
    if (unbroken > order) whole[row] = WHOLE;
  }
  return whole;
}

/** Hamilton's switching-mean autoregression. A row's columns are its value and its lags. */
export class Autoregression implements Estimator<AutoregressionParameters> {
  readonly trellis: Trellis;
  private readonly features: Features;
  /** For each path, its state at each lag. */
  private readonly paths: number[][];
  private starts?: Starts;

  /** `centre` is subtracted from the observations, so that squaring them loses no digits. */
  constructor(
    workspace: Workspace,
    private readonly data: Observations,
    private readonly states: number,
    private readonly order: number,
    private readonly centre = 0,
  ) {
    const columns = order + 1;
    if (states ** columns > MAX_PATHS) {
      throw new Refusal(
        `${states} states at order ${order} make ${states ** columns} paths to follow, and the limit is ${MAX_PATHS}. Lower one of them.`,
      );
    }
    const patternOfRow = wholeRows(data, order);
    this.trellis = new Trellis(workspace, data.rows, states, { lags: order });
    this.features = new Features(this.trellis, { columns, diagonal: false, patternOfRow, patterns: 2 });
    this.paths = tabulate(this.trellis.paths, (path) =>
      tabulate(columns, (lag) => Math.floor(path / states ** (order - lag)) % states),
    );
    const stored = workspace.view(this.features.values, data.rows * columns);
    for (let row = 0; row < data.rows; row++) {
      if (patternOfRow[row] !== WHOLE) continue;
      for (let lag = 0; lag < columns; lag++) stored[row * columns + lag] = data.values[row - lag] - centre;
    }
  }

  writeLikelihoods({ means, coefficients, variance }: AutoregressionParameters): void {
    const { features } = this;
    const weights = residualWeights(coefficients);
    const constant = -(LOG_TWO_PI + Math.log(variance)) / 2;
    this.paths.forEach((lagged, path) => {
      let level = 0;
      for (let lag = 0; lag < lagged.length; lag++) level += weights[lag] * (means[lagged[lag]] - this.centre);
      features.setCoefficient(WHOLE, path, 0, constant - level ** 2 / (2 * variance));
      for (let a = 0; a < lagged.length; a++) {
        features.setCoefficient(WHOLE, path, features.linear(a), (level * weights[a]) / variance);
        for (let b = 0; b <= a; b++) {
          features.setCoefficient(
            WHOLE,
            path,
            features.product(a, b),
            ((b < a ? -1 : -0.5) * weights[a] * weights[b]) / variance,
          );
        }
      }
    });
    features.project();
  }

  start(index: number, random: Random): { emission: AutoregressionParameters; transitions: Matrix } {
    this.starts ??= new Starts(this.data, this.states, true);
    const { means, variances, transitions } = this.starts.get(index, random);
    const coefficients = filled(this.order, 0);
    if (index % 2 === 1) coefficients[0] = 0.5;
    return { emission: { means: means.flat(), coefficients, variance: variances[0][0] }, transitions };
  }

  /** The means given the coefficients, then the coefficients and the variance given the new means. */
  reestimate(parameters: AutoregressionParameters): AutoregressionParameters {
    this.features.accumulate();
    const means = this.reestimateMeans(parameters);
    const { squares, rows } = this.squaresAbout(means);
    const cross = squares[0].slice(1);
    const lagged = squares.slice(1).map((row) => row.slice(1));
    const coefficients = solve(lagged, cross, VARIANCE_FLOOR);
    const variance = Math.max((squares[0][0] - dot(coefficients, cross)) / rows, VARIANCE_FLOOR);
    return { means, coefficients, variance };
  }

  encode({ means, coefficients, variance }: AutoregressionParameters, vector: number[]): void {
    vector.push(...means, ...coefficients, Math.sqrt(variance));
  }

  decode(read: () => number): AutoregressionParameters {
    const [means, coefficients] = [tabulate(this.states, read), tabulate(this.order, read)];
    return { means, coefficients, variance: Math.max(read() ** 2, VARIANCE_FLOOR) };
  }

  flaw({ means, coefficients, variance }: AutoregressionParameters, occupancy: number[]): string | undefined {
    if (variance < 2 * VARIANCE_FLOOR) return 'The variance has collapsed: the values follow their own lags exactly.';
    if (sum(coefficients) >= 1) return 'The autoregression has a unit root, so its states have no means. Use changes.';
    const distance = (a: number, b: number): number => Math.abs(means[a] - means[b]) / Math.sqrt(variance);
    return thinStateFlaw(occupancy, 2) ?? twinStatesFlaw(this.states, distance);
  }

  /** Weighted least squares, solved for the change so that an empty state keeps its mean. */
  private reestimateMeans({ means, coefficients }: AutoregressionParameters): number[] {
    const { features, states } = this;
    const weights = residualWeights(coefficients);
    const normal = zeros(states, states);
    const target = filled(states, 0);
    this.paths.forEach((lagged, path) => {
      const rows = features.moment(WHOLE, path, 0);
      const exposure = filled(states, 0);
      let residual = 0;
      for (let lag = 0; lag < lagged.length; lag++) {
        exposure[lagged[lag]] += weights[lag];
        residual += weights[lag] * (features.moment(WHOLE, path, features.linear(lag)) - rows * means[lagged[lag]]);
      }
      for (let a = 0; a < states; a++) {
        target[a] += exposure[a] * residual;
        for (let b = 0; b <= a; b++) normal[a][b] += rows * exposure[a] * exposure[b];
      }
    });
    return solve(normal, target, VARIANCE_FLOOR).map((change, state) => means[state] + change);
  }

  /** The expected products of a row's value and lags, each less its state's mean. */
  private squaresAbout(means: number[]): { squares: Matrix; rows: number } {
    const { features } = this;
    const squares = zeros(this.order + 1, this.order + 1);
    let rows = 0;
    this.paths.forEach((lagged, path) => {
      const weight = features.moment(WHOLE, path, 0);
      rows += weight;
      for (let a = 0; a < lagged.length; a++) {
        const deviation = features.moment(WHOLE, path, features.linear(a)) - weight * means[lagged[a]];
        for (let b = 0; b <= a; b++) {
          const raw = features.moment(WHOLE, path, features.product(a, b));
          const other = features.moment(WHOLE, path, features.linear(b));
          squares[b][a] = squares[a][b] += raw - means[lagged[a]] * other - means[lagged[b]] * deviation;
        }
      }
    });
    return { squares, rows };
  }
}

/** A row's residual is the product of these with its value and lags. */
function residualWeights(coefficients: number[]): number[] {
  const weights = filled(coefficients.length + 1, 1);
  coefficients.forEach((coefficient, lag) => (weights[lag + 1] = -coefficient));
  return weights;
}
