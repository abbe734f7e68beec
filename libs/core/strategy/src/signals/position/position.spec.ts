import { formatDay, parseDay } from '@leadline/domain';
import { isIndexDay } from '@leadline/series';
import { describe, expect, it } from 'vitest';
import { desk, round, table } from '../../trading/desk.fixture';
import { historyOf, seriesOf } from '../../walk.fixture';

const position = (signal = '', target = 'price: M1, spot: SPOT, contract: month+1') => `
decide: { every: month, from: 2023-01-01 }
features: { quote: M1, index: SPOT }
network: { target: { type: settlement, ${target} }, inputs: [quote] }
signal: { type: position, costBasisPoints: 100, ${signal} }`;

const days = Array.from({ length: 130 }, (_, at) => parseDay('2023-03-01') + at).filter(isIndexDay);
/** April, of 30 days, settles at 8,000, and May, of 31, at 12,000. */
const SPOT = historyOf(
  seriesOf(
    'SPOT',
    'daily',
    days,
    days.map((day) => ({ '04': 8000, '05': 12_000 })[formatDay(day).slice(5, 7)] ?? 9000),
  ),
);
const MARKET = [
  SPOT,
  ...table(`
               M0   M1
    2023-03-28 9000 10500
    2023-03-29 9000 10000
    2023-03-30 9000 10400
    2023-03-31 9900 11000
    2023-04-03 9700 11500
    2023-04-04 9500 11200`),
];
/** Short April, short it again too late to fill, and then go long May. */
const SAID = { '2023-03-28': 60_000, '2023-03-30': 60_000, '2023-03-31': -31_000, '2023-04-30': 0 };

describe('a position', () => {
  it('names its contract and the date of its price, and takes costs off what it expects', async () => {
    const { decisions } = await desk(position('costPerLot: 50'), MARKET, { ...SAID, '2023-05-01': 3500 });
    expect(decisions[0]).toMatchObject({
      side: 'short',
      contract: '2023-04',
      period: '2023-04-01',
      expectedProfit: 56_800,
    });
    expect(decisions[2]).toMatchObject({ side: 'long', contract: '2023-05', price: 11_000, expectedProfit: 27_540 });
    expect(decisions[4]).toMatchObject({ side: 'flat', price: 11_200, priceDate: '2023-04-04' });
  });

  it('is scored from the next quote to settlement, beside its baselines, unless the contract has rolled', async () => {
    const { contest, scores } = (await desk(position(), MARKET, SAID)).score();
    const [short, long] = [10_000 - 8000 - 100, 12_000 - 11_500 - 115];
    expect(contest.strategy).toEqual([short, long]);
    expect(contest.baselines).toEqual({
      'always long': [-2100, long],
      'always short': [short, -615],
      'sign of the basis': [short, -615],
      'learned seasonal': [0, 0],
    });
    expect(scores).toMatchObject({ profit: (short + long) / 2, hitRate: 1 });
  });

  it('is marked each day, and the marks of a lot that is kept sum to its settlement profit', async () => {
    const { trades, profits, scores } = (await desk(position(), MARKET, SAID)).score();
    expect(trades).toEqual([
      '2023-03-29 2023-04 order -1 10000 3000',
      '2023-04-03 2023-05 order 1 11500 3565',
      '2023-04-28 2023-04 settlement 1 8000 0',
      '2023-05-31 2023-05 settlement -1 12000 0',
    ]);
    expect(profits).toMatchObject({ '2023-03-29': -3000, '2023-03-30': -12_000, '2023-04-28': 72_000 });
    expect(Object.values<number>(profits).reduce((sum, profit) => sum + profit)).toBe(1900 * 30 + 385 * 31);
    expect([scores.worstDay, scores.drawdown].map(round)).toEqual([-400, 100 + 400 + 115 + 300]);
  });

  it('sells the old contract at the nearer quote where it has one', async () => {
    const { trades, profits } = (await desk(position('quotes: [M0, M1]'), MARKET, SAID)).score();
    expect(trades[1]).toBe('2023-04-03 2023-04 order 1 9700 2910');
    expect(profits['2023-03-31']).toBe(500 * 30);
  });

  it('fills a live signal from its publication', async () => {
    const { decisions, score } = await desk(position(), MARKET, SAID);
    const { contest, trades } = score([{ ...decisions[0], fillsFrom: parseDay('2023-03-30') }]);
    expect([contest.strategy, trades[0]]).toEqual([[2400 - 104], '2023-03-30 2023-04 order -1 10400 3120']);
  });

  it('is scored when its target names features', async () => {
    const { scores } = (await desk(position('', 'price: quote, spot: index, contract: month+1'), MARKET, SAID)).score();
    expect(scores.profit).toBe((1900 + 385) / 2);
  });
});
