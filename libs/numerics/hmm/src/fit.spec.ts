import { describe, expect, it } from 'vitest';
import { stationaryChain } from './chain';
import { expectClose } from './close.fixture';
import {
  describeStates,
  filter,
  firstRows,
  fitHmm,
  smooth,
  viterbi,
  type FitOptions,
  type HmmModel,
  type Observations,
} from './index';
import { FACTOR_LOADINGS, simulate, simulateFactor, simulateSymbols, table, withGaps } from './simulate.fixture';

const plain = simulate({ rows: 400, states: 3, columns: 3, separation: 4 });
const gappy = withGaps(plain, 0.2);
const heavy = { ...gappy, values: gappy.values.map((value, cell) => (cell % 53 === 0 ? 3 * value : value)) };
const single = withGaps(simulate({ rows: 400 }), 0.02);
const symbols = withGaps(simulateSymbols({ rows: 600 }, 3), 0.1);

function accuracy(labels: Int32Array, truth: Int32Array) {
  return labels.filter((label, row) => label === truth[row]).length / truth.length;
}

/** Changes to a model, one for each direction in which it is free to move. */
function nudges(model: HmmModel, { covariance }: FitOptions): ((model: never, by: number) => void)[] {
  type Of<Kind> = Extract<HmmModel, Kind>;
  const shift = (row: number[], by: number) =>
    ([row[0], row[1]] = [row[0] * (1 + by * row[1]), row[1] * (1 - by * row[0])]);
  const chain = model.transitions.map((_, from) => (moved: HmmModel, by: number) => {
    shift(moved.transitions[from], by);
    Object.assign(moved, stationaryChain(moved.transitions));
  });
  switch (model.kind) {
    case 'categorical':
      return [...chain, (moved: typeof model, by) => shift(moved.symbolProbabilities[1], by)];
    case 'autoregression':
      return [
        ...chain,
        (moved: typeof model, by) => (moved.means[0] += by),
        (moved: typeof model, by) => (moved.coefficients[1] += by),
        (moved: typeof model, by) => (moved.variance += by),
      ];
    case 'factor':
      return [
        ...chain,
        (moved: typeof model, by) => (moved.factorMeans[0] += by),
        (moved: typeof model, by) => (moved.coefficients[0] += by),
        ...(['intercept', 'loading', 'noiseVariance', 'noiseCoefficient'] as const).map(
          (key) => (moved: typeof model, by: number) => (moved.inputs[2][key] += by),
        ),
      ];
    default: {
      const spread = (a: number, b: number) => (moved: Of<{ covariances: unknown }>, by: number) => {
        for (const matrix of moved.covariances.slice(covariance === 'tied' ? 0 : -1)) matrix[b][a] = matrix[a][b] += by;
      };
      return [
        ...chain,
        (moved: typeof model, by) => (moved.means[1][2] += by),
        (moved: typeof model, by) => moved.degreesOfFreedom && (moved.degreesOfFreedom += by),
        spread(1, 1),
        spread(2, covariance === 'diagonal' ? 2 : 0),
      ];
    }
  }
}

const MODELS: [FitOptions, Observations][] = [
  [{ states: 3 }, gappy],
  [{ states: 3, covariance: 'tied' }, gappy],
  [{ states: 3, covariance: 'diagonal' }, gappy],
  [{ states: 3, emission: 'student-t' }, heavy],
  [{ states: 2, emission: 'student-t', covariance: 'tied' }, heavy],
  [{ states: 2, emission: 'categorical', smoothing: 0 }, symbols],
  [{ states: 2, order: 2 }, single],
  [{ states: 2, order: 2, factor: { drift: true } }, withGaps(simulateFactor(300), 0.05)],
];

describe.each(MODELS)('a fit of %j with missing cells', (options, data) => {
  const fit = fitHmm(data, { ...options, tolerance: 1e-9 });

  it('ends where the likelihood is level, by finite differences', () => {
    expect(fit.status).toBe('converged');
    for (const nudge of nudges(fit.model, options)) {
      const [up, down] = [1e-5, -1e-5].map((by) => {
        const moved = structuredClone(fit.model);
        nudge(moved as never, by);
        return filter(moved, data).logLikelihood;
      });
      expect(Math.abs(up - down) / 2e-5).toBeLessThan(3e-3);
    }
  });

  it('is plain JSON, ordered by mean, and the same every time', () => {
    expect(JSON.parse(JSON.stringify(fit))).toStrictEqual(fit);
    const means = describeStates(fit.model).map((state) => state.means.reduce((a, b) => a + b));
    expect(means).toEqual(means.toSorted((a, b) => a - b));
    fitHmm(plain, { states: 2 });
    expect(fitHmm(data, { ...options, tolerance: 1e-9 })).toEqual(fit);
  });

  it('filters each row to the same bits whatever follows it', () => {
    const whole = filter(fit.model, data);
    for (const rows of [1, 2, 3, 5, 64, 65, 97, 199]) {
      const part = filter(fit.model, firstRows(data, rows));
      expect(part.probabilities).toEqual(whole.probabilities.subarray(0, rows * options.states));
      expect(part.predictive).toEqual(whole.predictive.subarray(0, rows));
    }
  });

  it('has the same labels from twenty seeds', () => {
    const labels = viterbi(fit.model, data);
    for (let seed = 1; seed <= 20; seed++)
      expect(viterbi(fitHmm(data, { ...options, seed }).model, data)).toEqual(labels);
  });

  if (options.emission === 'categorical') return;
  it.each([1e-6, 1e6])('has the same probabilities scaled by %d', (scale) => {
    const scaled = { ...data, values: data.values.map((value) => scale * (value + 1000)) };
    const { model } = fitHmm(scaled, { ...options, tolerance: 1e-9 });
    expectClose(smooth(model, scaled), smooth(fit.model, data), options.factor ? 1e-4 : 1e-6);
  });
});

describe('fitHmm', () => {
  it('recovers Gaussian regimes', () => {
    const data = simulate({ rows: 5000, states: 4, columns: 3, separation: 5 });
    const { model, warnings } = fitHmm(data, { states: 4 });
    const order = (means: number[][]) => means.toSorted((a, b) => a[0] - b[0]).flat();
    expectClose(order(describeStates(model).map(({ means }) => means)), order(data.means), 0.1);
    expect(warnings).toEqual([]);
  });

  it('recovers a dynamic factor', () => {
    const data = simulateFactor(3000);
    const { model } = fitHmm(data, { states: 2, order: 1, factor: {}, restarts: 2 });
    if (model.kind !== 'factor') throw new Error(model.kind);
    expectClose(
      model.inputs.map(({ loading }) => loading),
      FACTOR_LOADINGS,
      0.05,
    );
    expectClose([...model.coefficients, model.inputs[1].noiseCoefficient], [0.3, -0.3], 0.06);
    expect(model.factorMeans[1] - model.factorMeans[0]).toBeCloseTo(3, 0);
    expect(accuracy(viterbi(model, data), data.path)).toBeGreaterThan(0.93);
  });

  it('follows the regimes through a falling trend only with drift', () => {
    const data = simulateFactor(800, -5);
    const score = (drift: number) =>
      accuracy(viterbi(fitHmm(data, { states: 2, factor: { drift } }).model, data), data.path);
    expect(score(0.05)).toBeGreaterThan(0.93);
    expect(score(0)).toBeLessThan(0.85);
  });

  it('gives the same answer when the features are too many to keep', () => {
    const data = simulate({ rows: 40_000, columns: 10 });
    const { model } = fitHmm(data, { states: 2, restarts: 1 });
    expectClose(
      describeStates(model).flatMap(({ means }) => means),
      data.means.flat(),
      0.03,
    );
    const start = filter(model, firstRows(data, 2000));
    expect(filter(model, data).predictive.subarray(0, 2000)).toEqual(start.predictive);
  });

  it('reaches the top in far fewer iterations when accelerated', () => {
    const data = simulate({ rows: 1000, separation: 0.7 });
    const [slow, fast] = [false, true].map((accelerate) => fitHmm(data, { states: 2, restarts: 1, accelerate }));
    expect(fast.logLikelihood).toBeGreaterThan(slow.logLikelihood - 1e-5);
    expect(fast.iterations).toBeLessThan(slow.iterations * 0.7);
  });

  it.each([1, 7, 50])('runs all of %i iterations at tolerance 0, and does not call that converged', (maxIterations) => {
    const fit = fitHmm(plain, { states: 3, tolerance: 0, maxIterations });
    expect(fit).toMatchObject({ iterations: maxIterations, status: 'out-of-iterations' });
  });

  it('stays longer in each state under a persistence prior', () => {
    const stays = (persistence: number) => fitHmm(single, { states: 2, persistence }).model.transitions[0][0];
    expect(stays(500)).toBeGreaterThan(stays(0) + 0.02);
  });

  it('counts parameters, and BIC picks the true number of states', () => {
    const fits = [1, 2, 3, 4].map((states) => fitHmm(plain, { states }));
    expect(fits.map(({ parameterCount }) => parameterCount)).toEqual([9, 20, 33, 48]);
    expect(fits[2].aic).toBe(2 * 33 - 2 * fits[2].logLikelihood);
    expect(fits[2].bic).toBe(33 * Math.log(400) - 2 * fits[2].logLikelihood);
    expect(Math.min(...fits.map(({ bic }) => bic))).toBe(fits[2].bic);
  });

  it.each([100, 300])('fits seven categorical states to %i rows, and leaves the unseen possible', (rows) => {
    const data = simulateSymbols({ rows, states: 7, stay: 0.5 }, 3);
    const { model, status } = fitHmm(data, { states: 7, emission: 'categorical', symbols: 4 });
    expect(status).toBe('converged');
    const { predictive } = filter(model, table([3, 0, 3, 2, 1, 0, 2, 2, 3].map((code) => [code])));
    expect(Math.min(...predictive)).toBeGreaterThan(-12);
  });
});
