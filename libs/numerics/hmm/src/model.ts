import { expectedDurations, reorderChain, stationaryDistribution } from './chain';
import { stationaryMoments } from './factor/kim-filter';
import { sum, tabulate } from './matrix';
import type { Frame } from './observations';
import type { HmmModel } from './types';

export interface StateDescription {
  /** Of each input. For a categorical model, of the code; for a factor model, before any drift. */
  means: number[];
  /** Of each input; for Student's t, its scale; for an autoregression, of the shocks. */
  standardDeviations?: number[];
  symbolProbabilities?: number[];
  /** Of being in the same state on the next row. */
  stayProbability: number;
  /** In rows. */
  expectedDuration: number;
  /** The long-run share of rows. */
  share: number;
}

export function describeStates(model: HmmModel): StateDescription[] {
  const durations = expectedDurations(model);
  const shares = stationaryDistribution(model.transitions);
  return model.transitions.map((row, state) => ({
    ...describeEmission(model, state),
    stayProbability: row[state],
    expectedDuration: durations[state],
    share: shares[state],
  }));
}

function describeEmission(
  model: HmmModel,
  state: number,
): Pick<StateDescription, 'means' | 'standardDeviations' | 'symbolProbabilities'> {
  switch (model.kind) {
    case 'categorical': {
      const symbolProbabilities = model.symbolProbabilities[state];
      return { means: [sum(symbolProbabilities.map((probability, code) => probability * code))], symbolProbabilities };
    }
    case 'autoregression':
      return { means: [model.means[state]], standardDeviations: [Math.sqrt(model.variance)] };
    case 'factor': {
      const { variance } = stationaryMoments(model.coefficients);
      return {
        means: model.inputs.map(({ intercept, loading }) => intercept + loading * model.factorMeans[state]),
        standardDeviations: model.inputs.map(({ loading, noiseVariance, noiseCoefficient }) =>
          Math.sqrt(loading ** 2 * variance + noiseVariance / (1 - noiseCoefficient ** 2)),
        ),
      };
    }
    default:
      return {
        means: model.means[state],
        standardDeviations: model.covariances[state].map((row, a) => Math.sqrt(row[a])),
      };
  }
}

export function columnCount(model: HmmModel): number {
  return describeEmission(model, 0).means.length;
}

/** Lowest first, by the sum of a state's means. The model must be in standardised units, so that each input counts alike. */
export function orderStates(model: HmmModel): HmmModel {
  const levels = model.initial.map((_, state) => sum(describeEmission(model, state).means));
  const order = tabulate(levels.length, (state) => state).sort((a, b) => levels[a] - levels[b]);
  const pick = <T>(entries: T[]): T[] => order.map((state) => entries[state]);
  const chain = reorderChain(model, order);
  switch (model.kind) {
    case 'categorical':
      return { ...model, ...chain, symbolProbabilities: pick(model.symbolProbabilities) };
    case 'autoregression':
      return { ...model, ...chain, means: pick(model.means) };
    case 'factor':
      return { ...model, ...chain, factorMeans: pick(model.factorMeans) };
    default:
      return { ...model, ...chain, means: pick(model.means), covariances: pick(model.covariances) };
  }
}

/** The model of centre + scale x, given the model of x. */
export function rescaleModel(model: HmmModel, { centres, scales }: Frame): HmmModel {
  const place = (value: number, column: number): number => centres[column] + scales[column] * value;
  switch (model.kind) {
    case 'categorical':
      return model;
    case 'autoregression':
      return { ...model, means: model.means.map((mean) => place(mean, 0)), variance: model.variance * scales[0] ** 2 };
    case 'factor':
      return {
        ...model,
        inputs: model.inputs.map((input, column) => ({
          ...input,
          intercept: place(input.intercept, column),
          loading: input.loading * scales[column],
          noiseVariance: input.noiseVariance * scales[column] ** 2,
        })),
      };
    default:
      return {
        ...model,
        means: model.means.map((mean) => mean.map(place)),
        covariances: model.covariances.map((matrix) =>
          matrix.map((row, a) => row.map((value, b) => value * (scales[a] * scales[b]))),
        ),
      };
  }
}
