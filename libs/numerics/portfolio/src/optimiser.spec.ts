import { Refusal } from '@leadline/domain';
import { lacks, python, PYTHON } from '@leadline/testing';
import { describe, expect, it } from 'vitest';
import { sum } from './moments';
import { createOptimiser } from './optimiser';
import { randomCase } from './problems.fixture';

const optimiser = await createOptimiser();
const cases = Array.from({ length: 1000 }, (_, seed) => randomCase(seed));
const HARD_FOR_HIGHS = [4144, 5111, 9080, 9081, 11782, 11799, 11856, 12245, 12441];
const solveBoth = (solver, { problem, ...goal }) => [
  solver.minimiseRisk(problem, goal),
  solver.maximiseReturn(problem, goal),
];

/** Uncorrelated, so the tangency portfolio holds excess return over variance: 1.5 to 2. */
const simple = {
  moments: {
    means: [0.08, 0.04],
    covariance: [
      [0.04, 0],
      [0, 0.01],
    ],
  },
  riskFree: 0.02,
  bounds: { min: [0, 0], max: [1, 1] },
  cash: { min: 0, max: 1 },
};

describe('the optimiser', () => {
  it.skipIf(lacks(PYTHON))('reaches the optima that cvxpy does, and agrees on what is infeasible', () => {
    const sample = [...cases.slice(0, 200), ...HARD_FOR_HIGHS.map(randomCase)];
    const expected = python(new URL('reference.py', import.meta.url), { job: 'optima', cases: sample });
    sample.forEach((sampled, index) => {
      const [atFloor, atCap] = solveBoth(optimiser, sampled);
      const excess = ({ expectedReturn }) => ({ excess: expect.closeTo(expectedReturn - sampled.problem.riskFree, 5) });
      const risk = ({ volatility }) => ({ volatility: expect.closeTo(volatility, 5) });
      expect(expected[index], `case ${index}`).toEqual({
        atFloor: atFloor.note ? excess(atFloor) : risk(atFloor),
        atCap: atCap.note ? risk(atCap) : excess(atCap),
      });
    });
  });

  it('keeps to the bounds and the goal, sums to 1 and leaves no dust', () => {
    for (const { problem, excessReturnFloor, volatilityCap } of cases) {
      const [atFloor, atCap] = solveBoth(optimiser, { problem, excessReturnFloor, volatilityCap });
      if (!atFloor.note) expect(atFloor.expectedReturn - problem.riskFree).toBeGreaterThan(excessReturnFloor - 1e-7);
      if (!atCap.note) expect(atCap.volatility).toBeLessThan(volatilityCap + 1e-8);
      for (const { weights, cash } of [atFloor, atCap]) {
        const [min, max] = ['min', 'max'].map((side) => [...problem.bounds[side], problem.cash[side]]);
        const holdings = [...weights, cash];
        expect(sum(holdings)).toBeCloseTo(1, 13);
        expect(holdings.every((weight, index) => weight >= min[index] && weight <= max[index])).toBe(true);
        expect(holdings.every((weight) => Object.is(weight, 0) || Math.abs(weight) > 1e-9)).toBe(true);
      }
    }
  });

  it('gives the same answers whatever it solved before', async () => {
    const [fresh, sample] = [await createOptimiser(), cases.slice(150, 200)];
    const backwards = sample.toReversed().map((sampled) => solveBoth(fresh, sampled));
    expect(backwards.reverse()).toEqual(sample.map((sampled) => solveBoth(optimiser, sampled)));
  });

  it('holds the tangency portfolio and cash under either goal', () => {
    const expected = { weights: [0.3, 0.4].map((weight) => expect.closeTo(weight, 8)), cash: expect.closeTo(0.3, 8) };
    expect(optimiser.minimiseRisk(simple, { excessReturnFloor: 0.026 })).toMatchObject(expected);
    expect(optimiser.maximiseReturn(simple, { volatilityCap: Math.sqrt(0.0052) })).toMatchObject(expected);
  });

  it('gives the nearest portfolio, and says so, when the goal is out of reach', () => {
    expect(optimiser.minimiseRisk(simple, { excessReturnFloor: 0.1 })).toMatchObject({
      weights: [1, 0],
      note: 'No portfolio within the bounds reaches the 10% excess return floor; this one has the highest, 6%.',
    });
    expect(optimiser.maximiseReturn({ ...simple, cash: { min: 0, max: 0 } }, { volatilityCap: 0.05 })).toMatchObject({
      weights: [expect.closeTo(0.2, 8), expect.closeTo(0.8, 8)],
      note: 'No portfolio within the bounds stays under the 5% volatility cap; this one has the lowest, 8.944%.',
    });
    expect(optimiser.minimiseRisk({ ...simple, riskFree: 0.09 }, { excessReturnFloor: 0.02 }).cash).toBe(1);
  });

  it('spreads over assets that tie for the highest return', () => {
    const tied = { ...simple, moments: { ...simple.moments, means: [0.05, 0.05] } };
    expect(optimiser.maximiseReturn(tied, { volatilityCap: 1 }).weights[0]).toBeCloseTo(0.2, 8);
  });

  it('traces a rising frontier from cash to the best asset', () => {
    const frontier = optimiser.frontier(simple, 7);
    expect(frontier.map(({ expectedReturn }) => Math.round(100 * expectedReturn))).toEqual([2, 3, 4, 5, 6, 7, 8]);
    expect(frontier.every(({ volatility }, index) => !index || volatility > frontier[index - 1].volatility)).toBe(true);
    expect([frontier[0].cash, frontier[6].weights]).toEqual([1, [1, 0]]);
  });

  it.each([
    [{ bounds: { min: [0.6, 0.6], max: [1, 1] } }, 'add up to 120%'],
    [{ bounds: { min: [0, 0], max: [0.3, 0.3] }, cash: { min: 0, max: 0.1 } }, 'add up to only 70%'],
    [{ bounds: { min: [0, 0.5], max: [1, 0.4] } }, 'asset 2, 50%, is above its maximum, 40%'],
    [{ bounds: { min: [0], max: [1] } }, 'all 2 assets'],
    [{ riskFree: NaN }, 'risk-free rate must be finite'],
  ])('refuses %j', (change, message) => {
    const solve = () => optimiser.minimiseRisk({ ...simple, ...change }, { excessReturnFloor: 0 });
    expect(solve).toThrow(Refusal);
    expect(solve).toThrow(message);
  });
});
