import { seededRandom } from '@leadline/domain';
import { describe, expect, it } from 'vitest';
import { compareStateCounts } from './comparison';
import { sequentialTest } from './selection';
import { simulate } from './simulate.fixture';

describe('sequentialTest', () => {
  it('stops at the first bound crossed, whatever follows', () => {
    expect(sequentialTest([1, 1, 1, -50], [0, 0, 0, 0])).toMatchObject({ winner: 'first', rows: 3, logRatio: 3 });
    expect(sequentialTest([0, 0], [2, 2])).toMatchObject({ winner: 'second', rows: 2 });
    expect(sequentialTest([1, 0], [0, 1])).toMatchObject({ winner: 'undecided', rows: 2, logRatio: 0 });
  });

  it('errs about as often as alpha and beta allow', () => {
    const random = seededRandom(1);
    const wins = (mean: number, winner: string) =>
      Array.from({ length: 2000 }, () => {
        const rows = Array.from({ length: 200 }, () => mean + random.normal());
        const [first, second] = [0, 0.4].map((centre) => rows.map((row) => -((row - centre) ** 2) / 2));
        return sequentialTest(first, second, { alpha: 0.02, beta: 0.2 });
      }).filter((test) => test.winner === winner).length / 2000;
    expect(wins(0, 'second')).toSatisfy((rate: number) => rate > 0.005 && rate < 0.025);
    expect(wins(0.4, 'first')).toSatisfy((rate: number) => rate > 0.1 && rate < 0.2);
  });

  it('refuses unequal rows and impossible error rates', () => {
    expect(() => sequentialTest([1], [1, 2])).toThrow(/same rows/);
    expect(() => sequentialTest([1], [1], { alpha: 0.6, beta: 0.6 })).toThrow(/sum to less than 1/);
  });
});

describe('compareStateCounts', () => {
  it('finds three states, and sets aside a count that cannot be fitted', () => {
    const data = simulate({ rows: 600, states: 3, columns: 2, separation: 5 });
    const { candidates, lowestBic } = compareStateCounts(data, [4, 1, 2, 3, 40], {});
    expect(lowestBic).toBe(3);
    expect(candidates.map(({ test }) => test?.against)).toEqual([undefined, 1, 2, 3, undefined]);
    expect(candidates[3].test?.winner).not.toBe('second');
    expect(candidates[4]).toMatchObject({ states: 40, status: 'refused' });
  });

  it('never chooses a collapsed fit, however high its likelihood', () => {
    const data = simulate({ rows: 300, separation: 0 });
    data.values.fill(4, 100, 200);
    expect(compareStateCounts(data, [1, 2], {})).toMatchObject({
      lowestBic: 1,
      candidates: [{}, { status: 'degenerate' }],
    });
    expect(() => compareStateCounts(data, [2], {})).toThrow(/No number of states gave a sound fit.*collapsed/);
  });
});
