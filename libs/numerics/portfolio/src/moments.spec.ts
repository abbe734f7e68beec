import { seededRandom } from '@leadline/domain';
import { lacks, python, PYTHON } from '@leadline/testing';
import { describe, expect, it } from 'vitest';
import { estimateMoments } from './moments';
import { randomReturns } from './problems.fixture';

describe('estimateMoments', () => {
  it.skipIf(lacks(PYTHON))('matches scikit-learn', () => {
    const random = seededRandom(1);
    const cases = [
      [756, 9],
      [5, 12],
      [2, 2],
      [40, 1],
    ].flatMap(([rows, assets]) =>
      ['ledoit-wolf' as const, 0, 0.3].map((shrinkage) => ({
        returns: randomReturns(random, rows, assets),
        assets,
        shrinkage,
      })),
    );
    const expected = python(new URL('reference.py', import.meta.url), { job: 'moments', cases }) as number[][];
    cases.forEach(({ returns, assets, shrinkage }, index) => {
      const { means, covariance } = estimateMoments(returns, assets, { periodsPerYear: 252, shrinkage });
      expect([...means, ...covariance.flat()]).toEqual(expected[index].map((value) => expect.closeTo(value, 12)));
    });
  });

  it('refuses too few rows, a missing return and an impossible shrinkage', () => {
    const settings = { periodsPerYear: 12 };
    expect(() => estimateMoments(Float64Array.of(0, 0), 2, settings)).toThrow('at least 2 rows');
    expect(() => estimateMoments(Float64Array.of(0, 0, 0, NaN), 2, settings)).toThrow('Asset 2 has a missing');
    expect(() => estimateMoments(Float64Array.of(0, 1), 1, { ...settings, shrinkage: 2 })).toThrow('from 0 to 1');
  });
});
