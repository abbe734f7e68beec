import { expect, it } from 'vitest';
import { cpuEngine } from './cpu/cpu-engine';
import type { Engine } from './engine';
import { breakEven, selfTest } from './self-test';

const timings = (engineMs: (members: number) => number) =>
  [1, 9, 90].map((members) => ({ members, engineMs: engineMs(members), cpuEngineMs: members / 8 }));

it('finds the population from which an engine stays ahead', () => {
  const flat = timings(() => 2);
  expect([1, 4, 8].map((threads) => breakEven(flat, threads))).toEqual([17, 65, null]);
  expect(
    breakEven(
      timings((members) => members / 16),
      1,
    ),
  ).toBe(1);
  expect(
    breakEven(
      timings((members) => members ** 2 / 100),
      1,
    ),
  ).toBeNull();
});

it('passes an exact engine, and fails one whose steps are 1% too long', async () => {
  const exact = cpuEngine();
  const hasty: Engine = {
    ...exact,
    open(members) {
      const cohort = exact.open(members);
      const lengthen = (plan) => ({ ...plan, stepSizes: plan.stepSizes.map((size: number) => 1.01 * size) });
      return { ...cohort, runEpoch: (plans, pause) => cohort.runEpoch(plans.map(lengthen), pause) };
    },
  };
  expect(await selfTest(exact, [1])).toMatchObject({ passed: true, tolerance: 1e-4, timings: [{ members: 1 }] });
  expect((await selfTest(hasty, [])).agreement.filter(({ passed }) => passed)).toEqual([]);
});
