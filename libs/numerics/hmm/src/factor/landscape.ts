import type { Random } from '@leadline/domain';
import { chainLogPrior, stationaryChain, toDistribution } from '../chain';
import { thinStateFlaw, twinStatesFlaw } from '../emissions/emission';
import { Starts } from '../emissions/starts';
import { filled, sum, tabulate } from '../matrix';
import { columnName, presentValues } from '../observations';
import { regress, type Regression } from '../regression';
import type { Settings } from '../settings';
import type { Observations } from '../types';
import type { Workspace } from '../workspace';
import { KimFilter, type FactorModel } from './kim-filter';
import type { Landscape } from './quasi-newton';

const DEFAULT_DRIFT = 0.03;
/** Of standardised inputs. One input may be the factor itself, and the likelihood is bounded even then. */
const LEAST_NOISE_VARIANCE = 1e-4;
const LARGEST_CORRELATION = 0.99;

/**
 * The factor model's likelihood over unconstrained coordinates: log-odds of leaving against staying; the factor's means
 * less the last state's; its partial autocorrelations; and each input's intercept, loading, noise and noise correlation.
 */
export class FactorLandscape implements Landscape {
  readonly rows: number;
  private readonly filter: KimFilter;
  private readonly starts: Starts;
  private readonly average: Observations;
  private readonly drift: number;
  private readonly autoregressiveNoise: boolean;

  constructor(
    workspace: Workspace,
    private readonly data: Observations,
    private readonly settings: Settings,
  ) {
    const { drift = 0, autoregressiveNoise = true } = settings.factor ?? {};
    this.rows = data.rows;
    this.drift = drift === true ? DEFAULT_DRIFT : Number(drift);
    this.autoregressiveNoise = autoregressiveNoise;
    this.filter = new KimFilter(workspace, data, settings.states);
    this.average = alignedAverage(data);
    this.starts = new Starts(this.average, settings.states, true);
  }

  score(first: number[], second: number[]): Float64Array {
    return this.filter.score(this.decode(first), this.decode(second));
  }

  logPrior(point: number[]): number {
    const { persistence, smoothing } = this.settings;
    return persistence + smoothing > 0 ? chainLogPrior(this.decode(point), this.settings) : 0;
  }

  flaw(point: number[]): string | undefined {
    const model = this.decode(point);
    const { factorMeans, inputs } = model;
    const [first, second] = inputs.flatMap(({ noiseVariance }, column) =>
      noiseVariance < 2 * LEAST_NOISE_VARIANCE ? [columnName(this.data, column)] : [],
    );
    if (second) return `The variance has collapsed: ${first} and ${second} follow the factor exactly. Leave one out.`;
    this.filter.writeLikelihoods(model);
    const { occupancy } = this.filter.trellis.expect(model);
    const distance = (a: number, b: number): number => Math.abs(factorMeans[a] - factorMeans[b]);
    return thinStateFlaw(occupancy, 2) ?? twinStatesFlaw(factorMeans.length, distance);
  }

  /** Takes the inputs' average for the factor. The first start is the usual shape of a business cycle: a rare low state. */
  start(index: number, random: Random): number[] {
    const { states, order } = this.settings;
    const { means, variances } = this.starts.get(index < 2 ? 1 - index : index, random);
    const levels = means.flat();
    const spread = Math.sqrt(variances[0][0]);
    const point = tabulate(states, (from) => filled(states - 1, (from === 0 ? -2 : -3) - Math.log(states - 1))).flat();
    point.push(...levels.slice(0, -1).map((level) => (level - levels[states - 1]) / spread));
    point.push(...tabulate(order, (lag) => (lag === 0 ? 0.1 : 0)));
    for (let column = 0; column < this.data.columns; column++) {
      const { intercept, slope, variance } = regressOn(this.average, this.data, column);
      point.push(intercept + slope * levels[states - 1], slope * spread, Math.sqrt(variance + 0.1));
      if (this.autoregressiveNoise) point.push(0);
    }
    return point;
  }

  decode(point: number[]): FactorModel {
    const { states, order } = this.settings;
    let index = 0;
    const read = (): number => point[index++];
    const readCorrelation = (): number => LARGEST_CORRELATION * Math.tanh(read());
    const transitions = tabulate(states, (from) => {
      const odds = filled(states, 1);
      for (let to = 0; to < states; to++) if (to !== from) odds[to] = Math.exp(read());
      return toDistribution(odds);
    });
    const factorMeans = [...tabulate(states - 1, read), 0];
    const coefficients = tabulate(order, readCorrelation);
    if (order === 2) coefficients[0] *= 1 - coefficients[1];
    const inputs = tabulate(this.data.columns, () => ({
      intercept: read(),
      loading: read(),
      noiseVariance: LEAST_NOISE_VARIANCE + read() ** 2,
      noiseCoefficient: this.autoregressiveNoise ? readCorrelation() : 0,
    }));
    // A factor's sign is arbitrary, so it is set to rise with the inputs.
    if (sum(inputs.map(({ loading }) => loading)) < 0) {
      for (const input of inputs) input.loading *= -1;
      factorMeans.forEach((mean, state) => (factorMeans[state] = -mean));
    }
    const { initial } = stationaryChain(transitions);
    return { transitions, initial, factorMeans, coefficients, drift: this.drift, inputs };
  }
}

/** Each row's mean, after turning over the inputs that move against those before them. */
function alignedAverage(data: Observations): Observations {
  const { values, rows, columns } = data;
  const totals = new Float64Array(rows);
  const counts = new Float64Array(rows);
  for (let column = 0; column < columns; column++) {
    const sign = regressOn({ values: totals, rows, columns: 1 }, data, column).slope < 0 ? -1 : 1;
    for (let row = 0; row < rows; row++) {
      const value = values[row * columns + column];
      if (Number.isNaN(value)) continue;
      totals[row] += sign * value;
      counts[row]++;
    }
  }
  return { values: totals.map((total, row) => total / counts[row]), rows, columns: 1 };
}

/** One column on the only column of `x`, over the rows that have the first. */
function regressOn(x: Observations, { values, columns }: Observations, column: number): Regression {
  const present = (_: number, row: number): boolean => !Number.isNaN(values[row * columns + column]);
  return regress(x.values.filter(present), presentValues({ values, rows: x.rows, columns }, column));
}
