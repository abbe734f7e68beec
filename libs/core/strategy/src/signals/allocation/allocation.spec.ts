import { formatDay, parseDay } from '@leadline/domain';
import { describe, expect, it } from 'vitest';
import { desk, round } from '../../trading/desk.fixture';
import { historyOf, seriesOf } from '../../walk.fixture';

const allocation = (signal) => `
decide: { every: month, from: 2020-01-01 }
assets: [A, B]
signal: { type: allocation, window: 20, ${signal} }`;
const FIXED = 'weights: { min: 0.4, max: 0.4 }, costBasisPoints: 100';

const END_OF_JANUARY = parseDay('2020-01-31');
/** Swings by 1% on each day of January, and then takes the given closes from 1 February. NaN is a day with no close. */
function prices(name, february) {
  let price = 100;
  const january = Array.from({ length: 31 }, (_, at) => (price *= at % 2 ? 1.012 : 0.992));
  const closes = [...january, ...february]
    .map((close, at) => [END_OF_JANUARY - 30 + at, close])
    .filter(([, close]) => !isNaN(close));
  return historyOf(
    seriesOf(
      name,
      'daily',
      closes.map(([day]) => day),
      closes.map(([, close]) => close),
    ),
  );
}
const MARKET = [prices('A', [100, 110, 121]), prices('B', [NaN, NaN, 50, 40])];
const SAID = { [formatDay(END_OF_JANUARY)]: 0.2 };

describe('an allocation', () => {
  it('buys a halted asset only at its own next close, and pays for each purchase', async () => {
    const { trades, simulation } = (await desk(allocation(FIXED), MARKET, SAID)).score();
    // By 3 February, A has made 0.084, so B is bought for 40% of 1.08.
    expect(trades).toEqual(['2020-02-01 A order 0.004 100 0.004', '2020-02-03 B order 0.0086 50 0.0043']);
    expect(Array.from(simulation.wealth, round)).toEqual([0.996, 1.036, 1.0757, 0.9893]);
  });

  it('trades its baselines on the same closes, at the same cost', async () => {
    const { contest } = (await desk(allocation(FIXED), MARKET, SAID)).score();
    expect(Array.from(contest.baselines['equal weights'], round).slice(0, 2)).toEqual([-0.005, round(0.05 / 0.995)]);
    expect(contest.baselines['always offensive']).toEqual(contest.strategy);
  });

  it('fills a live signal from its publication', async () => {
    const { decisions, score } = await desk(allocation(FIXED), MARKET, SAID);
    const { trades } = score([{ ...decisions[0], fillsFrom: parseDay('2020-02-03') }]);
    expect(trades).toEqual(['2020-02-03 A order 0.0033 121 0.004', '2020-02-03 B order 0.008 50 0.004']);
  });

  it('keeps to its volatility cap on a calendar of seven days', async () => {
    const yaml = allocation('volatilityCap: 0.12').replace('[A, B]', '[A]');
    const { decisions } = await desk(yaml, MARKET, SAID);
    expect(decisions[0].weights.A).toBeCloseTo(0.12 / (0.01 * Math.sqrt(365.25)), 4);
  });

  it('names the asset and the day of a price below zero', async () => {
    const { score } = await desk(allocation(FIXED), [prices('A', [100, -37]), MARKET[1]], SAID);
    expect(score).toThrow('A is -37 on 2020-02-02, and a price must be above zero');
  });

  it('loses everything, and no more, when it is wiped out', async () => {
    const yaml = allocation('weights: { min: 3, max: 3 }, cash: { min: -5, max: 1 }');
    const { scores, simulation } = (await desk(yaml, [prices('A', [100, 60, 200]), MARKET[1]], SAID)).score();
    expect([scores.drawdown, formatDay(simulation.ruinedOn!)]).toEqual([1, '2020-02-02']);
  });
});
