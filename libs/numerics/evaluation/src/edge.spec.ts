import { seededRandom } from '@leadline/domain';
import { describe, expect, it } from 'vitest';
import { testEdge } from './edge';
import { meanInterval } from './interval';
import { RECORDS } from './records.fixture';
import { sharpe } from './returns';

const seeds = Array.from({ length: 100 }, (_, seed) => seed);
const proofs = (edgeOf) => seeds.filter((seed) => edgeOf(seededRandom(seed)).proven).length;
const independent = RECORDS['160 independent outcomes'];

describe('testEdge', () => {
  it.each(Object.entries(RECORDS))('rejects noise and finds a planted edge in %s', (_, record) => {
    expect(proofs((random) => testEdge({ ...record(random, 0), variants: 1 }))).toBeLessThanOrEqual(10);
    expect(proofs((random) => testEdge({ ...record(random, 1), variants: 1 }))).toBeGreaterThanOrEqual(33);
  });

  it('is not fooled by the best of twenty variants, once they are declared', () => {
    const anyOfTwenty = (variants) => (random) => ({
      proven: seeds
        .slice(0, 20)
        .some(() => testEdge({ ...RECORDS['300 months with autocorrelation 0.9'](random, 0), variants }).proven),
    });
    expect(proofs(anyOfTwenty(1))).toBeGreaterThan(10);
    expect(proofs(anyOfTwenty(20))).toBeLessThanOrEqual(5);
  });

  it('gives a p-value under 5% exactly when the interval leaves out zero', () => {
    for (const seed of seeds) {
      const record = RECORDS['40 small gains and rare large losses'](seededRandom(seed), seed / 40 - 1);
      const { pValue, interval } = testEdge({ ...record, variants: 3 });
      expect(pValue < 0.05).toBe(interval[0] > 0 || interval[1] < 0);
    }
  });

  it('must beat the best baseline', () => {
    const record = independent(seededRandom(1), 3);
    const baselines = { ...record.baselines, strong: record.strategy.map(() => 2) };
    expect(testEdge({ ...record, variants: 1 }).proven).toBe(true);
    expect(testEdge({ ...record, baselines, variants: 1 })).toMatchObject({ proven: false, bestBaseline: 'strong' });
  });

  it('compares Sharpe ratios, which leverage does not raise', () => {
    const record = {
      ...RECORDS['2,500 days of returns, by Sharpe ratio'](seededRandom(1), 1),
      variants: 1,
      periodsPerYear: 252,
    };
    const { mix } = record.baselines;
    expect(testEdge(record).difference).toBeCloseTo(sharpe(record.strategy, 252) - sharpe(mix, 252), 10);
    expect(testEdge({ ...record, strategy: mix.map((value) => 3 * value) })).toMatchObject({
      proven: false,
      pValue: 1,
    });
  });

  it.each([[[]], [[1]], [[1, 1.1, 0.9, 1.2, 1, 1.1]], [new Array(200).fill(0.1)]])(
    'proves nothing from a short or constant record',
    (strategy) => {
      const baselines = { none: strategy.map(() => 0) };
      expect(testEdge({ metric: 'mean', strategy, baselines, overlap: 1, variants: 1 }).proven).toBe(false);
    },
  );
});

describe('meanInterval', () => {
  it('counts outcomes that repeat as one, declared or not', () => {
    const repeated = independent(seededRandom(1), 0).strategy.flatMap((value) => new Array(20).fill(value));
    for (const overlap of [1, 20]) {
      const { independentOutcomes, standardError } = meanInterval(repeated, { overlap });
      expect(independentOutcomes / 160).toBeCloseTo(1, 0);
      expect(standardError * Math.sqrt(160)).toBeCloseTo(1, 0);
    }
  });
});
