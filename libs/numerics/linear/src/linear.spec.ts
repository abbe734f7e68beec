import { seededRandom } from '@leadline/domain';
import { lacks, python, PYTHON } from '@leadline/testing';
import { describe, expect, it } from 'vitest';
import { fitLogit, sigmoid } from './logit';
import { linearScore } from './normal-equations';
import { fitRidge } from './ridge';

/** Correlated inputs of unlike sizes, away from zero. */
function sample(rows: number, inputs: number, l2: number, intercept = 0) {
  const random = seededRandom(rows + inputs);
  const common = Array.from({ length: rows }, () => random.normal());
  const columns = Array.from({ length: inputs }, (_, at) =>
    common.map((shared) => (shared + random.normal()) * 3 ** (at % 3) + 10 * at),
  );
  const targets = common.map((shared) => intercept + 2 * shared + random.normal());
  return { columns, targets, outcomes: targets.map((target) => Number(target > 0)), l2 };
}

const closeTo = (values: number[]) => values.map((value) => expect.closeTo(value, 7));

describe('ridge and logit', () => {
  it.skipIf(lacks(PYTHON))('match scikit-learn', () => {
    const cases = [
      sample(3000, 8, 0.02),
      sample(555, 9, 0.01, -4),
      sample(201, 1, 0),
      sample(400, 5, 0),
      sample(12, 30, 1),
    ];
    const expected = python(new URL('reference.py', import.meta.url), cases) as Record<string, number[]>[];
    cases.forEach(({ columns, targets, outcomes, l2 }, at) => {
      const [ridge, logit] = [fitRidge(columns, targets, l2), fitLogit(columns, outcomes, l2)];
      expect([ridge.intercept, ...ridge.coefficients]).toEqual(closeTo(expected[at].ridge));
      expect([logit.intercept, ...logit.coefficients]).toEqual(closeTo(expected[at].logit));
      expect(logit.converged).toBe(true);
    });
  });

  it('give nothing to a constant or a collinear input', () => {
    const { columns, targets, outcomes } = sample(100, 2, 0);
    const padded = [...columns, columns[0].map((value) => 1 - value), columns[0].map(() => 0.1)];
    for (const [fit, values] of [[fitRidge, targets] as const, [fitLogit, outcomes] as const])
      expect(fit(padded, values, 0).coefficients).toEqual(closeTo([...fit(columns, values, 0).coefficients, 0, 0]));
  });

  it('say that a logit of separable outcomes has no optimum, and still order them', () => {
    const fit = fitLogit([[-2, -1, 1, 2]], [0, 0, 1, 1], 0);
    expect(fit.converged).toBe(false);
    expect([-1, 1].map((input) => sigmoid(linearScore(fit, [input])))).toEqual(closeTo([0, 1]));
    expect(fitLogit([[1, 2, 3]], [0, 0, 0], 0.1).converged).toBe(false);
  });
});
