import { seededRandom } from '@leadline/domain';
import { lacks, python, PYTHON } from '@leadline/testing';
import { describe, expect, it } from 'vitest';
import { accuracy, auc, balancedAccuracy, brier, calibration } from './classification';
import { longRunMoments } from './interval';
import { maxDrawdown, sharpe, sharpeContributions } from './returns';
import { deviations, mse, spearman } from './statistics';

/** Coarse values, so that there are ties and probabilities on the bins' edges. */
function randomCase(seed) {
  const random = seededRandom(seed);
  const probabilities = Array.from({ length: 30 + random.integer(300) }, () => random.integer(17) / 16);
  const outcomes = probabilities.map((probability) => Number(random.uniform() < probability));
  const values = probabilities.map((probability) => Math.round(2 * probability + 3 * random.normal()) / 100);
  return { probabilities, outcomes, values, width: 1 + random.integer(25) };
}

describe('scores', () => {
  it.skipIf(lacks(PYTHON))('match scikit-learn, SciPy and statsmodels', () => {
    const cases = Array.from({ length: 20 }, (_, seed) => randomCase(seed));
    const expected = python(new URL('reference.py', import.meta.url), cases);
    cases.forEach(({ probabilities, outcomes, values, width }, seed) => {
      const bins = calibration(probabilities, outcomes, 8);
      expect([
        ...[auc, brier, accuracy, balancedAccuracy].map((score) => score(probabilities, outcomes)),
        mse(probabilities, values),
        spearman(probabilities, values),
        sharpe(values, 252),
        maxDrawdown(values),
        longRunMoments(deviations(values), width).variance,
        ...bins.map(({ frequency }) => frequency),
        ...bins.map(({ meanProbability }) => meanProbability),
      ]).toEqual(expected[seed].map((value) => expect.closeTo(value, 12)));
    });
  });

  it("give each return's effect on the Sharpe ratio, as finite differences do", () => {
    const values = Array.from({ length: 50 }, () => randomCase(1).values).flat();
    const ratio = sharpe(values, 12);
    sharpeContributions(values, 12)
      .slice(0, 5)
      .forEach((contribution, index) => {
        const effect = values.length * (sharpe([...values, values[index]], 12) - ratio);
        expect(effect).toBeCloseTo(contribution - ratio, 2);
      });
  });

  it('say when they are undefined', () => {
    expect([auc([0.2, 0.4], [1, 1]), auc([0.2], [0]), balancedAccuracy([1], [1]), brier([], [])]).toEqual([
      NaN,
      NaN,
      NaN,
      NaN,
    ]);
    expect([spearman([1, 1, 1], [1, 2, 3]), sharpe([1e-18, 0, 1e-18], 252)]).toEqual([0, 0]);
  });

  it('reject gaps, unequal lengths and outcomes other than 0 and 1', () => {
    expect(() => auc([0.2, NaN], [0, 1])).toThrow('Value 2');
    expect(() => mse([1, 2], [1])).toThrow('Expected 2 values');
    expect(() => accuracy([0.2], [-1])).toThrow('0 or 1');
  });
});
