import { Refusal, type Random } from '@leadline/domain';
import { stickyTransitions, sumOfLogs, toDistribution } from '../chain';
import { decodeDistribution, encodeDistribution } from '../em';
import { Features } from '../features';
import { filled, tabulate, type Matrix } from '../matrix';
import { columnName } from '../observations';
import { LEAST_PROBABILITY, Trellis } from '../trellis';
import type { CategoricalParameters, Observations } from '../types';
import type { Workspace } from '../workspace';
import type { Estimator } from './emission';

/** Each row's code, with `symbols` for a missing one. */
export function readCodes(data: Observations, symbols: number): Int32Array {
  const codes = new Int32Array(data.rows);
  for (let row = 0; row < data.rows; row++) {
    const value = data.values[row];
    if (!Number.isNaN(value) && !(Number.isInteger(value) && value >= 0 && value < symbols)) {
      const place = `Row ${row + 1} of ${columnName(data, 0)}`;
      throw new Refusal(`${place} is ${value}, but categorical codes are whole numbers from 0 to ${symbols - 1}.`);
    }
    codes[row] = Number.isNaN(value) ? symbols : value;
  }
  return codes;
}

/** A symbol is a pattern whose only feature is the constant. */
export class Categorical implements Estimator<CategoricalParameters> {
  readonly trellis: Trellis;
  private readonly features: Features;

  constructor(
    workspace: Workspace,
    data: Observations,
    private readonly states: number,
    private readonly symbols: number,
    private readonly smoothing = 0,
  ) {
    this.trellis = new Trellis(workspace, data.rows, states, { logarithmic: false });
    const patternOfRow = readCodes(data, symbols);
    this.features = new Features(this.trellis, { columns: 0, diagonal: true, patternOfRow, patterns: symbols + 1 });
    // A missing symbol is no evidence for any state.
    for (let state = 0; state < states; state++) this.features.setCoefficient(symbols, state, 0, 1);
  }

  writeLikelihoods({ symbolProbabilities }: CategoricalParameters): void {
    for (let state = 0; state < this.states; state++) {
      for (let symbol = 0; symbol < this.symbols; symbol++) {
        this.features.setCoefficient(symbol, state, 0, Math.max(symbolProbabilities[state][symbol], LEAST_PROBABILITY));
      }
    }
    this.features.project();
  }

  start(index: number, random: Random): { emission: CategoricalParameters; transitions: Matrix } {
    const { states, symbols } = this;
    const draw = (length: number): number[] => {
      const weights = filled(length, 0);
      for (let index = 0; index < length; index++) weights[index] = -Math.log(1 - random.uniform());
      return toDistribution(weights);
    };
    const around = (state: number): number[] =>
      toDistribution(
        tabulate(symbols, (symbol) => Math.exp(-3 * Math.abs((symbol + 0.5) / symbols - (state + 0.5) / states))),
      );
    return {
      emission: { symbolProbabilities: tabulate(states, (state) => (index === 0 ? around(state) : draw(symbols))) },
      transitions: index % 2 === 0 ? stickyTransitions(states, 0.8) : tabulate(states, () => draw(states)),
    };
  }

  reestimate(): CategoricalParameters {
    this.features.accumulate();
    const symbolProbabilities: Matrix = [];
    for (let state = 0; state < this.states; state++) {
      const weights = filled(this.symbols, this.smoothing);
      for (let symbol = 0; symbol < this.symbols; symbol++) weights[symbol] += this.features.moment(symbol, state, 0);
      symbolProbabilities.push(toDistribution(weights));
    }
    return { symbolProbabilities };
  }

  logPrior({ symbolProbabilities }: CategoricalParameters): number {
    return this.smoothing > 0 ? this.smoothing * sumOfLogs(symbolProbabilities) : 0;
  }

  encode({ symbolProbabilities }: CategoricalParameters, vector: number[]): void {
    for (const row of symbolProbabilities) encodeDistribution(row, vector);
  }

  decode(read: () => number): CategoricalParameters {
    return { symbolProbabilities: tabulate(this.states, () => decodeDistribution(this.symbols, read)) };
  }

  /** The likelihood is bounded, so no state can collapse. */
  flaw(): undefined {
    return undefined;
  }
}
