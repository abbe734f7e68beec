import { lacks, python, PYTHON } from '@leadline/testing';
import { beforeAll, describe, expect, it } from 'vitest';
import { expectClose } from './close.fixture';
import { filter, firstRows, fitHmm, smooth, viterbi, type FitOptions, type HmmModel, type Observations } from './index';
import { simulate, simulateFactor, simulateSymbols, table, withGaps } from './simulate.fixture';

interface Answer {
  logLikelihood: number;
  filtered: number[];
  smoothed: number[];
  viterbi?: number[];
  afterEm?: number;
}

const EM_ITERATIONS = 5;

function expectAnswer(model: HmmModel, data: Observations, answer: Answer) {
  const { logLikelihood, probabilities, predictive } = filter(model, data);
  expectClose([logLikelihood, predictive.reduce((a, b) => a + b)], [answer.logLikelihood, answer.logLikelihood], 1e-8);
  expectClose(probabilities, answer.filtered, 1e-8);
  expectClose(smooth(model, data), answer.smoothed, 1e-8);
  if (answer.viterbi) expect([...viterbi(model, data)]).toEqual(answer.viterbi);
}

function agreesWith(method: string, cases: [FitOptions, Observations, Observations?][]) {
  const questions = cases.map(([options, training, data = training]) => {
    const { model } = fitHmm(training, { ...options, restarts: 1, maxIterations: 2 });
    const extra = method === 'hmmlearn' ? { covariance: options.covariance, iterations: EM_ITERATIONS } : {};
    return { method, model, data, ...extra };
  });
  let answers: Answer[];
  beforeAll(() => {
    answers = python(new URL('references/exact.py', import.meta.url), questions) as Answer[];
  });

  cases.forEach(([options], index) => {
    it(JSON.stringify(options), () => {
      const { model, data } = questions[index];
      const { afterEm } = answers[index];
      expectAnswer(model, data, answers[index]);
      if (afterEm === undefined) return;
      const plain = { start: 'estimated', accelerate: false, smoothing: 0, tolerance: 0 } as const;
      const fit = fitHmm(data, { ...options, ...plain, from: [model], maxIterations: EM_ITERATIONS });
      expect(fit.logLikelihood).toBeCloseTo(afterEm, 6);
    });
  });
}

describe.skipIf(lacks(PYTHON))('at the same parameters', () => {
  describe('hmmlearn gives the same likelihood, probabilities, path and EM iterations', () => {
    const gaussian = (states: number, columns: number) => simulate({ rows: 210, states, columns, stay: 0.7 });
    agreesWith('hmmlearn', [
      [{ states: 2 }, gaussian(2, 3)],
      [{ states: 3, covariance: 'tied' }, gaussian(3, 2)],
      [{ states: 4, covariance: 'diagonal' }, gaussian(4, 4)],
      [{ states: 5 }, gaussian(5, 1)],
      [{ states: 10, covariance: 'tied' }, gaussian(10, 5)],
      [{ states: 7, emission: 'categorical' }, simulateSymbols({ rows: 200, states: 7, stay: 0.7 }, 4)],
    ]);
  });

  describe('enumerating every path gives the same, with missing cells', () => {
    const [wide, narrow] = [3, 1].map((columns) => simulate({ rows: 200, states: 3, columns, stay: 0.6 }));
    const ragged = table([
      [0.1, NaN, 1],
      [2, 1.5, 2.5],
      [NaN, NaN, NaN],
      [-25, 0, 0.4],
      [1, 1, NaN],
      [1.2, NaN, NaN],
    ]);
    const series = (...values: number[]) => table(values.map((value) => [value]));
    agreesWith('enumeration', [
      [{ states: 3 }, wide, ragged],
      [{ states: 2, covariance: 'diagonal' }, wide, ragged],
      [{ states: 3, emission: 'student-t' }, wide, ragged],
      [{ states: 2, emission: 'student-t', covariance: 'tied', degreesOfFreedom: 3 }, wide, ragged],
      [{ states: 3, emission: 'categorical' }, simulateSymbols({ rows: 99, states: 3 }, 4), series(0, 3, NaN, 1, 2, 2)],
      [{ states: 3, order: 1 }, narrow, series(0.2, 1.9, NaN, 2.4, -0.5, 1)],
      [{ states: 2, order: 3 }, narrow, series(0.2, 1.9, 2.2, 2.4, -0.5, 1, 0, NaN)],
    ]);
  });

  describe("Kim's filter in matrix form gives the same", () => {
    const data = simulateFactor(200);
    const gappy = withGaps(firstRows(data, 60), 0.3);
    agreesWith('kim', [
      [{ states: 2, factor: {} }, data, gappy],
      [{ states: 2, order: 1, factor: { drift: 0.2, autoregressiveNoise: false } }, data, gappy],
      [{ states: 3, order: 2, factor: { drift: 0.1 } }, data, gappy],
    ]);
  });
});

describe.skipIf(lacks(PYTHON))("Hamilton's GNP", () => {
  let peer: Answer & { growth: number[]; model: HmmModel };
  let data: Observations;
  beforeAll(() => {
    peer = python(new URL('references/hamilton.py', import.meta.url), { repeats: 1 }) as typeof peer;
    data = table(peer.growth.map((value) => [value]));
  });

  it.each([0, 1, 2])('gives his estimates to three decimals from seed %i', (seed) => {
    const { model, logLikelihood, status } = fitHmm(data, { states: 2, order: 4, seed });
    if (model.kind !== 'autoregression') throw new Error(model.kind);
    expect(status).toBe('converged');
    expect(logLikelihood).toBeCloseTo(-181.263, 3);
    expectClose(
      [
        ...model.means,
        model.transitions[0][0],
        model.transitions[1][1],
        Math.sqrt(model.variance),
        ...model.coefficients,
      ],
      [-0.3588, 1.1635, 0.7547, 0.9041, 0.769, 0.0135, -0.0575, -0.247, -0.2129],
      2e-4,
    );
  });

  it("gives statsmodels' probabilities at its parameters", () => {
    const { logLikelihood, probabilities } = filter(peer.model, data);
    expectClose([logLikelihood], [peer.logLikelihood], 1e-8);
    expectClose(probabilities.subarray(4 * 2), peer.filtered, 1e-8);
    expectClose(smooth(peer.model, data).subarray(4 * 2), peer.smoothed, 1e-8);
  });
});
