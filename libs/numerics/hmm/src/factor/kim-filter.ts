import { LOG_TWO_PI, type Emission } from '../emissions/emission';
import { IMPOSSIBLE, Trellis } from '../trellis';
import type { Chain, FactorParameters, Observations } from '../types';
import type { Workspace } from '../workspace';

export type FactorModel = Chain & FactorParameters;

/** Keeps the product of a transition, a probability and a density above underflow. */
const LEAST_TRANSITION = 1e-30;

/**
 * Kim's filter. As an emission it gives each row's likelihood in each state given the rows before it, from which the
 * trellis recovers the same filtered probabilities, and Kim's smoother.
 */
export class KimFilter implements Emission<FactorModel> {
  readonly trellis: Trellis;
  private readonly values: number;
  private readonly model: number;
  private readonly scratch: number;
  private readonly predictive: number;
  private readonly columns: number;

  constructor(
    private readonly workspace: Workspace,
    { values, rows, columns }: Observations,
    states: number,
  ) {
    this.columns = columns;
    this.trellis = new Trellis(workspace, rows, states);
    this.model = workspace.allocate(2 * (5 + states * (2 + states) + 10 * columns));
    this.scratch = workspace.allocate(workspace.kernels.kimScratchSize(states));
    this.predictive = workspace.allocate(2 * rows);
    this.values = workspace.allocate((rows + 1) * columns) + 8 * columns;
    workspace.view(this.values - 8 * columns, columns).fill(NaN);
    workspace.floats.set(values, this.values / 8);
  }

  writeLikelihoods(model: FactorModel): void {
    const { likelihoods, rows, width } = this.trellis;
    this.workspace.view(likelihoods, rows * width).fill(IMPOSSIBLE);
    this.run(model, model, likelihoods);
  }

  /** Each row's predictive log-likelihood under two models, rows x 2. The next call overwrites it. */
  score(first: FactorModel, second: FactorModel): Float64Array {
    this.run(first, second, 0);
    return this.workspace.view(this.predictive, 2 * this.trellis.rows);
  }

  private run(first: FactorModel, second: FactorModel, evidence: number): void {
    const { workspace, model, values, scratch, predictive, columns } = this;
    const { rows, states, width } = this.trellis;
    this.load(first, 0);
    this.load(second, 1);
    workspace.kernels.kimFilter(model, values, scratch, predictive, evidence, rows, columns, states, width);
  }

  /** In the order of the slots in `kim.ts`. */
  private load(model: FactorModel, lane: number): void {
    const { floats } = this.workspace;
    let cell = this.model / 8 + lane - 2;
    const write = (values: number[], least = -Infinity): void => {
      for (const value of values) floats[(cell += 2)] = Math.max(value, least);
    };
    const [lag1 = 0, lag2 = 0] = model.coefficients;
    const { variance, correlation } = stationaryMoments(model.coefficients);
    write([lag1, lag2, model.drift ** 2, variance, variance * correlation]);
    write(model.factorMeans);
    for (const row of [model.initial, ...model.transitions]) write(row, LEAST_TRANSITION);
    model.inputs.forEach(({ intercept, loading, noiseVariance, noiseCoefficient }) => {
      const alone = noiseVariance / (1 - noiseCoefficient ** 2);
      write([
        intercept * (1 - noiseCoefficient),
        noiseCoefficient,
        loading,
        1 / noiseVariance,
        logNormaliser(noiseVariance),
      ]);
      write([intercept, 0, loading, 1 / alone, logNormaliser(alone)]);
    });
  }
}

function logNormaliser(variance: number): number {
  return -(LOG_TWO_PI + Math.log(variance)) / 2;
}

/** Of an autoregression of order 2 or less, with shocks of variance 1. */
export function stationaryMoments([lag1 = 0, lag2 = 0]: number[]): { variance: number; correlation: number } {
  const correlation = lag1 / (1 - lag2);
  return { variance: 1 / ((1 - correlation ** 2) * (1 - lag2 ** 2)), correlation };
}
