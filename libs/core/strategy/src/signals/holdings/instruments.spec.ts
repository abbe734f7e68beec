import { describeDecision, parseDay } from '@leadline/domain';
import { isIndexDay } from '@leadline/series';
import { describe, expect, it } from 'vitest';
import { judgeInputs } from '../../timing/overdue';
import { desk, round, table } from '../../trading/desk.fixture';
import { historyOf, seriesOf } from '../../walk.fixture';

const holding = (contract, quotes, every = 'year') => `
decide: { every: ${every}, from: 2020-01-01 }
instruments: { ffa: { type: ffa, spot: SPOT, contract: ${contract}, quotes: ${quotes} } }
assets: [ffa]
signal: { type: holdings, capital: 1000000, costBasisPoints: 0 }`;
const costly = (yaml) => yaml.replace('costBasisPoints: 0', 'costBasisPoints: 100');

describe('an FFA instrument', () => {
  it('rolls a quarter on its last index day, which Good Friday brings forward, and pays for both sides', async () => {
    const quotes = table(`
                 Q0    Q1
      2024-03-25 9000  10000
      2024-03-26 9000  10000
      2024-03-27 9000  11000
      2024-03-28 12000 15000
      2024-04-02 12000 16500`);
    const { score, data } = await desk(costly(holding('quarter+1', '[Q0, Q1]')), quotes, {
      '2024-03-25': [0.91],
    });
    // The second quarter has 91 days and the third 92. The 1,092,000 that one lot fetches buys less of the next.
    expect(score().trades).toEqual([
      '2024-03-26 2024-Q2 order 1 10000 9100',
      '2024-03-28 2024-Q2 roll out -1 12000 10920',
      '2024-03-28 2024-Q3 roll in 0.7913 15000 10920',
    ]);
    expect(Object.values(score().profits)).toEqual([-9100, 91_000, 91_000 - 21_840, 109_200]);
    expect([...data.hindsight.series('ffa').values].map(round)).toEqual([10_000, 10_000, 11_000, 12_000, 13_200]);
  });

  it('rolls a month on 24 December, and not again for the quotes that follow it', async () => {
    const quotes = table(`
                 M0    M1
      2021-12-22 30000 20000
      2021-12-23 30000 20000
      2021-12-24 19000 17000
      2021-12-31 19000 18700
    `);
    const { score } = await desk(holding('month+1', '[M0, M1]'), quotes, { '2021-12-22': [-0.62] });
    const { trades, profits } = score();
    expect(trades).toEqual([
      '2021-12-23 2022-01 order -1 20000 0',
      '2021-12-24 2022-01 roll out 1 19000 0',
      '2021-12-24 2022-02 roll in -1.2374 17000 0',
    ]);
    expect(Object.values(profits)).toEqual([0, 31_000, -58_900]);
  });

  it('rolls a year at the nearer quote, or at its own last one where nobody quotes the nearer', async () => {
    const quotes = table(`
                 Y1    Y2
      2022-12-21 14000 10000
      2022-12-22 14000 10000
      2022-12-23 10500 12000`);
    const trades = async (contract) =>
      (await desk(holding(contract, '[null, Y1, Y2]'), quotes, { '2022-12-21': [3.66] })).score().trades.slice(1);
    expect(await trades('year+2')).toEqual([
      '2022-12-23 2024 roll out -1 10500 0',
      '2022-12-23 2025 roll in 0.8774 12000 0',
    ]);
    expect(await trades('year+1')).toEqual([
      '2022-12-23 2023 roll out -0.7162 14000 0',
      '2022-12-23 2024 roll in 0.9524 10500 0',
    ]);
  });

  it('waits for a day that has both quotes, and fills no order meanwhile', async () => {
    const quotes = table(`
                 Q0    Q1
      2023-06-28 9000  10000
      2023-06-29 9000  10000
      2023-06-30 -     15000
      2023-07-03 10100 -
      2023-07-04 10200 16000`);
    const said = { '2023-06-28': [0.92], '2023-06-29': [0] };
    const { score } = await desk(holding('quarter+1', '[Q0, Q1]'), quotes, said);
    expect(score().trades).toEqual(['2023-06-29 2023-Q3 order 1 10000 0', '2023-07-04 2023-Q3 roll out -1 10200 0']);
  });

  it('has daily marks that sum to the settlement profit, and settles for nothing', async () => {
    const days = Array.from({ length: 33 }, (_, at) => parseDay('2023-03-30') + at).filter(isIndexDay);
    const series = (name, valueAt) => historyOf(seriesOf(name, 'daily', days, days.map(valueAt)));
    // April has 18 index days, on which the index is 1,000 times 2 to 19. Its mean is 10,500.
    const market = [series('SPOT', (_, at) => 1000 * at), series('M0', (_, at) => 10_000 + 300 * Math.sin(at - 1))];
    market[0].values[0] = 500;
    const { trades, profits } = (await desk(holding('month+0', '[M0]'), market, { '2023-03-30': [0.3] })).score();
    expect(trades.slice(0, 2)).toEqual([
      '2023-03-31 2023-04 order 1 10000 0',
      '2023-04-28 2023-04 settlement -1 10500 0',
    ]);
    expect(Object.values<number>(profits).reduce((sum, profit) => sum + profit)).toBeCloseTo(500 * 30, 2);
  });

  it('holds a spread as two legs of opposite signs', async () => {
    const quotes = table(`
                 C0 C1    P0 P1
      2023-05-08 1  20000 1  10000
      2023-05-09 1  20000 1  10000
      2023-05-10 1  22000 1  10500`);
    const yaml = `
decide: { every: week, from: 2020-01-01 }
instruments:
  cape: { type: ffa, spot: CS, contract: quarter+1, quotes: [C0, C1] }
  panamax: { type: ffa, spot: PM, contract: quarter+1, quotes: [P0, P1] }
assets: [cape, panamax]
signal: { type: holdings, capital: 1840000, costBasisPoints: 0, costPerLot: 50 }`;
    const { decisions, score } = await desk(yaml, quotes, { '2023-05-08': [1, -1] });
    expect(decisions[0].legs).toMatchObject([
      { asset: 'cape', contract: '2023-Q3', lots: 1, price: 20_000, priceDate: '2023-05-08' },
      { asset: 'panamax', contract: '2023-Q3', lots: -2, price: 10_000, priceDate: '2023-05-08' },
    ]);
    expect(Object.values(score().profits)).toEqual([-150, 92 * (2000 - 2 * 500)]);
  });

  it('is not tradable on an old price, though all its quotes are optional', async () => {
    const yaml = `${holding('month+0', '[M0]')}\noptional: [M0, SPOT]`;
    const quotes = table('M0\n2023-05-05 10000');
    const { data, decisions } = await desk(yaml, quotes, { '2023-05-09': [1], '2023-05-10': [1] });
    expect(decisions.map((decision) => judgeInputs(data.setup, data.histories, decision).untradableReason)).toEqual([
      undefined,
      'ffa is overdue: its last price is for 2023-05-05',
    ]);
  });

  it('words its orders: buy, hold, roll and sell', async () => {
    const quotes = table(`
                 Q0    Q1
      2023-06-27 9000  10000
      2023-06-28 9000  10000
      2023-06-29 9000  10000
      2023-06-30 10000 10100
      2023-07-03 10000 10100`);
    const said = {
      '2023-06-27': [2.8],
      '2023-06-28': [2.8],
      '2023-06-29': [2.8],
      '2023-06-30': [2.8],
      '2023-07-03': [-1],
    };
    const { decisions } = await desk(holding('quarter+1', '[Q0, Q1]', 'day'), quotes, said);
    expect(decisions.map((decision) => describeDecision(decision).advice)).toEqual([
      'Buy 3 lots of ffa 2023-Q3 at 10,000 on 2023-06-27 to be long 3 (for a capital of 1,000,000)',
      'Hold long 3 lots of ffa 2023-Q3 at 10,000 on 2023-06-28 (for a capital of 1,000,000)',
      'Hold long 3 lots of ffa 2023-Q3 at 10,000 on 2023-06-29 (for a capital of 1,000,000; roll on 2023-06-30)',
      'Roll long 3 lots of ffa 2023-Q3 into long 3 lots of ffa 2023-Q4 at 10,100 on 2023-06-30 (for a capital of 1,000,000)',
      'Sell 4 lots of ffa 2023-Q4 at 10,100 on 2023-07-03 to be short 1 (for a capital of 1,000,000)',
    ]);
  });
});
