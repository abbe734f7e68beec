import { describe, expect, it } from 'vitest';
import { closesPerYear, createMarket, measurePerformance, simulate } from '.';

/** A doubles, gains 10% and halves; B stands still. Days 12 to 14 have no close. */
const days = [10, 11, 15, 16];
const A = { name: 'A', days, prices: [50, 100, 110, 55] };
const B = { name: 'B', days, prices: [7, 7, 7, 7] };
const market = createMarket([A, B]);
const free = { costBasisPoints: 0 };
const close = (values) => Array.from(values, (value: number) => expect.closeTo(value, 12));
const from = (day, ...exposures) => ({ from: day, exposures });

function record(market, targets, settings) {
  const trades: unknown[] = [];
  const onTrade = ({ day, kind, lots, price, cost }) => trades.push([day, kind, lots, price, cost]);
  const simulation = simulate(market, targets, { ...settings, onTrade });
  return { ...simulation, wealth: [...simulation.wealth], trades };
}
const trade = (day, kind, ...figures) => [day, kind, ...close(figures)];

describe('simulate', () => {
  it('fills at the first close that a target allows, then drifts', () => {
    const { days, returns, meanWeights, profits } = simulate(market, [from(11, 0.5, 0.2)], free);
    expect([...days]).toEqual([11, 15, 16]);
    expect([...returns]).toEqual(close([0, 0.05, -0.275 / 1.05]));
    expect([...profits]).toEqual(close([-0.225, 0]));
    expect(meanWeights[0]).toBeCloseTo((0.5 + 0.55 / 1.05 + 0.275 / 0.775) / 3, 12);
  });

  it('charges for the distance from the drifted positions to the latest target', () => {
    const targets = [from(11, 0.5, 0.5), from(12, 1, 0), from(14, 0, 0.5), from(17, 1, 0)];
    const beforeCosts = 0.999 + 0.05;
    const after = beforeCosts - 0.001 * (0.55 + (beforeCosts / 2 - 0.5));
    expect(record(market, targets, { costBasisPoints: 10 }).wealth).toEqual(close([0.999, after, after]));
  });

  it('charges for each lot, and leaves alone an asset whose exposure is NaN', () => {
    const settings = { costBasisPoints: 0, costPerLot: 2, capital: 10_000 };
    const { trades, wealth } = record(createMarket([{ ...A, lotSize: 10 }]), [from(11, 0.5), from(15, NaN)], settings);
    expect(trades).toEqual([trade(11, 'order', 5, 100, 10)]);
    expect(wealth).toEqual(close([0.999, 1.049, 0.774]));
  });

  it('holds a halted asset until its own next close, while the others fill', () => {
    const halted = createMarket([{ name: 'A', days: [10, 11, 16], prices: [50, 100, 55] }, B]);
    const { trades, wealth } = record(halted, [from(11, 1, 0), from(12, 0, 0.7)], free);
    expect(trades).toEqual([
      trade(11, 'order', 0.01, 100, 0),
      trade(15, 'order', 0.1, 7, 0),
      trade(16, 'order', -0.01, 55, 0),
    ]);
    expect(wealth).toEqual(close([1, 1, 0.55]));
  });

  it("pays cash the previous close's rate for each calendar day, also behind a forward, and charges for borrowing", () => {
    const paying = (asset) => createMarket([asset], { riskFreeOn: (day) => ({ 11: 0.0365, 15: 0.073 })[day] ?? 9 });
    const cash = simulate(paying(B), [from(11, 0)], free);
    expect([[...cash.returns], [...cash.excessReturns]]).toEqual([close([0, 0.0004, 0.0002]), close([0, 0, 0])]);
    expect(simulate(paying(B), [from(11, 2)], free).returns[1]).toBeCloseTo(-0.0004, 12);
    expect(simulate(paying({ ...B, margined: true }), [from(11, 2)], free).returns[1]).toBeCloseTo(0.0004, 12);
  });

  describe('at a roll', () => {
    const roll = { day: 15, price: 120, settled: false, lotSize: 2 };
    const forward = (roll) => createMarket([{ name: 'F', days, prices: [90, 100, 60, 66], rolls: [roll] }]);
    const settings = { costBasisPoints: 100, capital: 1000 };

    it('sells the old contract and buys as much of the new, both at a cost', () => {
      const { trades, wealth } = record(forward(roll), [from(11, 0.5)], settings);
      expect(trades).toEqual([
        trade(11, 'order', 5, 100, 5),
        trade(15, 'roll out', -5, 120, 6),
        trade(15, 'roll in', 5, 60, 6),
      ]);
      expect(wealth).toEqual(close([0.995, 1.083, 1.143]));
    });

    it('goes straight to a waiting target, and pays nothing to settle', () => {
      const targets = [from(11, 5), from(15, -1)];
      expect(record(forward({ ...roll, settled: true }), targets, { ...settings, unit: 'lots' }).trades).toEqual([
        trade(11, 'order', 5, 100, 5),
        trade(15, 'settlement', -5, 120, 0),
        trade(15, 'roll in', -1, 60, 1.2),
      ]);
    });
  });

  it('stops at ruin, with all its rows', () => {
    const simulation = simulate(createMarket([A]), [from(10, -2)], free);
    expect([simulation.ruinedOn, ...simulation.returns]).toEqual([11, 0, -1, 0, 0]);
    expect(measurePerformance(simulation)).toMatchObject({ drawdown: 1, annualReturn: -1, worstDay: -1 });
  });

  it('refuses a price at or below zero only where it is needed', () => {
    const negative = createMarket([{ ...A, prices: A.prices.with(2, -37) }, B]);
    expect(() => simulate(negative, [from(11, 1, 0)], free)).toThrow('A is -37 on 1970-01-16');
    expect([...simulate(negative, [from(11, 0, 1)], free).returns]).toEqual([0, 0, 0]);
  });
});

describe('measurePerformance', () => {
  it('annualises by the closes that the calendar has', () => {
    const everyDay = Array.from({ length: 1462 }, (_, day) => day);
    const weekdays = everyDay.filter((day) => day % 7 < 5);
    expect(closesPerYear(everyDay)).toBe(365.25);
    expect(Math.round(closesPerYear(weekdays, weekdays.length - 2))).toBe(261);
    const coin = createMarket([{ name: 'C', days: everyDay, prices: everyDay.map((day) => 1.1 ** (day / 365.25)) }]);
    expect(measurePerformance(simulate(coin, [from(0, 1)], free)).annualReturn).toBeCloseTo(0.1, 3);
  });

  it('finds the cost at which the profit is gone', () => {
    // Buying 1 and selling 1.1 trades 2.1 for a profit of 0.1.
    const figures = measurePerformance(simulate(market, [from(11, 1, 0), from(15, 0, 0)], free));
    expect(figures.breakEvenBasisPoints).toBeCloseTo((0.1 / 2.1) * 10_000, -2);
    const costly = simulate(market, [from(11, 1, 0), from(15, 0, 0)], {
      costBasisPoints: figures.breakEvenBasisPoints,
    });
    expect(costly.wealth[2]).toBeCloseTo(1, 2);
    expect(measurePerformance(simulate(market, [from(15, 1, 0)], free)).breakEvenBasisPoints).toBe(0);
  });
});
