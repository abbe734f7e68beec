import { isRefusal, seededRandom } from '@leadline/domain';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { filter, fitHmm, smooth, viterbi, type FitOptions, type HmmModel, type Observations } from './index';
import { simulate, table, withGaps } from './simulate.fixture';

function generate(rows: number, row: (index: number, noise: () => number) => number[], seed = 1): Observations {
  const random = seededRandom(seed);
  return table(Array.from({ length: rows }, (_, index) => row(index, () => random.normal())));
}

function expectFinite(model: HmmModel, data: Observations) {
  const { probabilities, predictive } = filter(model, data);
  expect([...probabilities, ...predictive, ...smooth(model, data)].every(Number.isFinite)).toBe(true);
  expect(JSON.stringify(model)).not.toContain('null');
}

describe('hard data', () => {
  it('refuses seven states on thirty rows', () => {
    expect(() => fitHmm(simulate({ rows: 30 }), { states: 7 })).toThrow(/7 states need 56 parameters.* only 30/);
  });

  it.each<Partial<FitOptions>>([
    {},
    { covariance: 'tied' },
    { covariance: 'diagonal' },
    { emission: 'student-t' },
    { order: 1 },
  ])('finds the regimes despite one 25-sigma row: %j', (options) => {
    const data = simulate({ rows: 600, separation: 3 });
    data.values[300] = -25;
    const { model, status } = fitHmm(data, { states: 2, ...options });
    expect(status).toBe('converged');
    expect(viterbi(model, data).filter((state, row) => state === data.path[row]).length).toBeGreaterThan(550);
  });

  it('finds a crash after 5,000 calm rows', () => {
    const data = generate(5012, (row, noise) => [row < 5000 ? noise() : -15 + 5 * noise()]);
    const { model, status } = fitHmm(data, { states: 2 });
    expect(status).toBe('converged');
    expect([...viterbi(model, data)]).toEqual(Array.from({ length: 5012 }, (_, row) => Number(row < 5000)));
  });

  it('notices a crash at once under a model that has seen only calm', () => {
    const model: HmmModel = {
      kind: 'gaussian',
      initial: [0, 1],
      transitions: [
        [1, 0],
        [0, 1],
      ],
      means: [[-40], [0]],
      covariances: [[[1]], [[1]]],
    };
    const data = generate(5001, (row, noise) => [row < 5000 ? noise() : -1e4]);
    expectFinite(model, data);
    expect(filter(model, data).probabilities.at(-2)).toBeCloseTo(1);
  });

  it('says that a state has collapsed, and in which input', () => {
    const data = generate(200, (row, noise) => [Math.floor(row / 20) % 2 ? 0 : 5 + noise()]);
    const fit = fitHmm({ ...data, names: ['rate'] }, { states: 2 });
    expect(fit.status).toBe('degenerate');
    expect(fit.reason).toMatch(/collapsed in "rate"/);
    expectFinite(fit.model, data);
  });

  it('says that one wild row has taken a state', () => {
    const data = generate(300, (row, noise) => [row === 150 ? 1e6 : noise()]);
    const fit = fitHmm(data, { states: 2 });
    expect(fit.status).toBe('degenerate');
    expect(fit.reason).toMatch(/holds only 1 of the rows/);
  });

  it.each<[RegExp, (a: number, b: number) => number]>([
    [/"c" are constant/, () => 0.1],
    [/no values in "c"/, () => NaN],
    [/"c" duplicates "b"/, (_, b) => b],
    [/"c" duplicates "a"/, (a) => 32 - 1.8 * a],
    [/"c" is a linear combination of "a" and "b"/, (a, b) => a - b],
    [/Row 1 of "c" is Infinity/, () => Infinity],
  ])('refuses with %s', (message, third) => {
    const data = generate(100, (_, noise) => [[noise(), noise()]].flatMap(([a, b]) => [a, b, third(a, b)]));
    expect(() => fitHmm({ ...withGaps(data, 0.05), names: ['a', 'b', 'c'] }, { states: 2 })).toThrow(message);
  });

  it.each<[string, (row: number, noise: () => number) => number]>([
    ['a trend', (row, noise) => row / 50 + noise()],
    ['growth', (row, noise) => Math.exp(row / 100 + noise() / 50)],
    ['a slow wave', (row, noise) => Math.cos(row / 47.7) + noise() / 50],
  ])('reports %s as non-stationary', (_, value) => {
    const data = generate(300, (row, noise) => [noise(), value(row, noise)]);
    const { warnings } = fitHmm({ ...data, names: ['calm', 'level'] }, { states: 2 });
    expect(warnings).toEqual([expect.stringContaining('"level" looks non-stationary')]);
  });

  it.each<[FitOptions, RegExp]>([
    [{ states: 0 }, /states must be a whole number from 1 to 64, not 0/],
    [{ states: 2, tolerance: NaN }, /tolerance must be a number/],
    [{ states: 2, emission: 'categorical' }, /Row 1 of column 1 is .* whole numbers/],
    [{ states: 2, emission: 'student-t', order: 1 }, /Gaussian noise/],
    [{ states: 3, order: 12 }, /limit is 1024/],
    [{ states: 2, factor: {} }, /at least two inputs/],
  ])('refuses %j', (options, message) => {
    expect(() => fitHmm(simulate({ rows: 100 }), options)).toThrow(message);
  });

  it('gives a finite fit or a refusal, whatever the values', () => {
    const models = fc.constantFrom<[Partial<FitOptions>, number]>(
      [{}, 1],
      [{}, 3],
      [{ covariance: 'tied', start: 'estimated' }, 2],
      [{ covariance: 'diagonal', emission: 'student-t' }, 2],
      [{ emission: 'student-t' }, 3],
      [{ order: 2 }, 1],
      [{ order: 1, factor: { drift: true } }, 3],
    );
    const odd = fc.oneof(fc.constantFrom(NaN, 0, 1, 25, -1e3, 1e9, 1e40), fc.double({ min: -1e12, max: 1e12 }));
    const stretches = fc.array(fc.tuple(fc.nat(200), fc.constantFrom(1, 1, 3, 30, 100), odd), { maxLength: 4 });
    const property = fc.property(
      models,
      fc.integer({ min: 1, max: 4 }),
      stretches,
      ([options, columns], states, edits) => {
        const data = simulate({ rows: 70, columns });
        for (const [first, length, value] of edits) data.values.fill(value, first, first + length);
        try {
          const fit = fitHmm(data, { ...options, states, restarts: 3, maxIterations: 60 });
          expect(fit.logLikelihood).toSatisfy(Number.isFinite);
          expectFinite(fit.model, data);
        } catch (error) {
          if (!isRefusal(error)) throw error;
        }
      },
    );
    fc.assert(property, { numRuns: 300 });
  });
});
