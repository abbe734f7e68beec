import { describe, expect, it } from 'vitest';
import { simulatePortfolio } from './simulation';

/** The first asset doubles, gains 10% and halves; the second stands still. Days 12 to 14 have no close. */
const market = { days: [10, 11, 15, 16], prices: [50, 7, 100, 7, 110, 7, 55, 7], riskFree: [0, 0, 0, 0] };
const close = (values) => values.map((value) => expect.closeTo(value, 12));
const free = { costBps: 0 };

describe('simulatePortfolio', () => {
  it('trades at the first close after the decision, then drifts', () => {
    const { days, returns, meanWeights } = simulatePortfolio(market, [{ day: 10, weights: [0.5, 0.2] }], free);
    expect(days).toEqual([11, 15, 16]);
    expect(returns).toEqual(close([0, 0.05, -0.275 / 1.05]));
    expect(meanWeights[0]).toBeCloseTo((0.5 + 0.55 / 1.05 + 0.275 / 0.775) / 3, 12);
  });

  it('charges for the distance from the drifted weights to the latest target', () => {
    const targets = [
      { day: 10, weights: [0.5, 0.5] },
      { day: 11, weights: [1, 0] },
      { day: 13, weights: [0, 0.5] },
      { day: 16, weights: [1, 0] },
    ];
    const { returns, turnover } = simulatePortfolio(market, targets, { costBps: 10 });
    const traded = 0.55 / 1.05 + (0.5 - 0.5 / 1.05);
    expect(returns).toEqual(close([-0.001, 1.05 * (1 - 0.001 * traded) - 1, 0]));
    expect(turnover).toBeCloseTo(((1 + traded) * 365) / 6, 10);
  });

  it("pays cash the previous close's rate for each calendar day, and charges it on borrowing", () => {
    const paying = { ...market, riskFree: [9, 0.0365, 0.073, 9] };
    const cash = simulatePortfolio(paying, [{ day: 10, weights: [0, 0] }], free);
    expect([cash.returns, cash.excessReturns]).toEqual([close([0, 0.0004, 0.0002]), close([0, 0, 0])]);
    expect(simulatePortfolio(paying, [{ day: 10, weights: [0, 2] }], free).returns[1]).toBeCloseTo(-0.0004, 12);
  });

  it('refuses a missing price of a held asset, and ruin', () => {
    const gappy = { ...market, prices: market.prices.with(4, NaN) };
    expect(() => simulatePortfolio(gappy, [{ day: 10, weights: [1, 0] }], free)).toThrow('Asset 1 needs a price');
    expect(simulatePortfolio(gappy, [{ day: 10, weights: [0, 1] }], free).returns).toEqual([0, 0, 0]);
    expect(() => simulatePortfolio(market, [{ day: 11, weights: [3, 0] }], free)).toThrow('wealth on 1970-01-17');
  });
});
