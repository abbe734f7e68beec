import { formatDay, parseDay, seededRandom } from '@leadline/domain';
import { describe, expect, it } from 'vitest';
import { datesBetween } from '../../schedule';
import { desk, round, table } from '../../trading/desk.fixture';
import { tradingExhibits } from '../../trading/exhibits';
import { computeWealth } from '../../trading/wealth';
import { backtest, historyOf, seriesOf } from '../../walk.fixture';

const holdings = (signal = '', rest = '', assets = '[A, B]') => `
decide: { every: day, from: 2020-01-01 }
assets: ${assets}
signal: { type: holdings, capital: 1000, ${signal} }
${rest}`;
const FREE = 'costBasisPoints: 0';

const PRICES = table(`
             A   B
  2020-12-28 100 50
  2020-12-29 100 50
  2020-12-30 110 -
  2020-12-31 121 40
  2021-01-01 110 40`);
const LONG_SHORT = { '2020-12-28': [0.5, -0.2], '2020-12-29': [0, 0], '2020-12-31': [0, 0] };

describe('holdings', () => {
  it("fill at each asset's own next close, at a cost on the amount traded", async () => {
    const { trades, profits, scores } = (await desk(holdings('costBasisPoints: 100'), PRICES, LONG_SHORT)).score();
    expect(trades).toEqual([
      '2020-12-29 A order 5 100 5',
      '2020-12-29 B order -4 50 2',
      '2020-12-30 A order -5 110 5.5',
      '2020-12-31 B order 4 40 1.6',
    ]);
    expect(Object.values(profits)).toEqual([-7, 44.5, 38.4, 0]);
    expect(scores).toMatchObject({ worstDay: expect.closeTo(-0.007), drawdown: expect.closeTo(0.007) });
  });

  it('show their profit by year and by leg', async () => {
    const said = { '2020-12-28': [0.5, -0.2], '2020-12-31': [0, 0] };
    const exhibits = tradingExhibits((await desk(holdings(FREE), PRICES, said)).score().simulation);
    expect(exhibits.profitByYear.map(({ year, profit }) => [year, round(profit)])).toEqual([
      [2020, 145],
      [2021, -55],
    ]);
    expect(exhibits.profitByLeg.map(({ asset, profit }) => [asset, round(profit)])).toEqual([
      ['A', 50],
      ['B', 40],
    ]);
    expect(exhibits.positions[0]).toEqual({ date: '2020-12-29', A: 0.5, B: -0.2 });
    expect(round(exhibits.daily[3].drawdown)).toBe(round(55 / 1145));
  });

  it('are compared with cash, with a long position of the same risk, and with declared rules', async () => {
    const yaml = holdings(FREE, 'evaluate: { baselines: { mirror: asset * 0 + 0.5 } }', '[A]');
    const said = { '2020-12-28': [-0.5], '2020-12-29': [-0.5], '2020-12-30': [-0.5], '2020-12-31': [-0.5] };
    const { contest } = (await desk(yaml, PRICES, said)).score();
    const long = [0, 0.05, 0.05, round(-0.5 / 11)];
    expect(Object.entries(contest.baselines).map(([name, values]) => [name, Array.from(values, round)])).toEqual([
      ['cash', [0, 0, 0, 0]],
      ['always long', long],
      ['mirror', long],
    ]);
  });

  it('fill a live signal from its publication, and a correction from its own', async () => {
    const { decisions, score } = await desk(holdings(FREE, '', '[A]'), PRICES, {
      '2020-12-28': [1.1],
      '2020-12-31': [0],
    });
    const late = { ...decisions[0], fillsFrom: parseDay('2020-12-30') };
    const corrected = { ...late, weights: { A: 0 }, fillsFrom: parseDay('2020-12-31') };
    expect(score([late, corrected, decisions[1]]).trades).toEqual([
      '2020-12-30 A order 10 110 0',
      '2020-12-31 A order -10 121 0',
    ]);
  });

  it("match vectorbt's wealth", async () => {
    const random = seededRandom(1);
    const days = datesBetween('day', parseDay('2020-01-01'), parseDay('2021-01-01')).slice(0, 250);
    const assets = ['A', 'B', 'C', 'D', 'E'];
    const walks = assets.map((name) => {
      let price = 100;
      return historyOf(
        seriesOf(
          name,
          'daily',
          days,
          days.map(() => (price *= 1 + random.normal() / 50)),
        ),
      );
    });
    const yaml = holdings("from: 'sign(returns(asset, 20)) * 0.15', costBasisPoints: 25", '', `[${assets}]`);
    const { daily } = (await backtest(yaml, walks, formatDay(days[249]), assets)).exhibits;
    // From tools/bench/peers/momentum.py with vectorbt 0.28.2, on every fiftieth day. The benchmark compares every day.
    const theirs = [0.9187366992411369, 0.9094531871662918, 0.9102414166822165, 0.8633086609210351, 0.7802627078135385];
    const ours = [49, 99, 149, 199, 249].map((row) => daily.find(({ date }) => date === formatDay(days[row]))!.wealth);
    expect(ours).toEqual(theirs.map((wealth) => expect.closeTo(wealth, 10)));
  });

  it('are cut to each limit', async () => {
    const { decisions } = await desk(holdings('maxWeight: 0.6, maxGross: 0.8'), PRICES, { '2020-12-28': [2, -0.4] });
    expect(Object.values(decisions[0].weights).map(round)).toEqual([0.48, -0.32]);
  });

  it('trade nothing inside the band, but close a position whatever its size', async () => {
    const said = { '2020-12-28': [0.5], '2020-12-29': [0.55], '2020-12-30': [0.45], '2020-12-31': [0] };
    const { decisions, score } = await desk(holdings(`${FREE}, band: 0.4`, '', '[A]'), PRICES, said);
    expect(decisions.map(({ weights, legs }) => [round(weights.A), legs[0].action])).toEqual([
      [0.5, 'buy'],
      [0.5, 'hold'],
      [round(0.55 / 1.05), 'hold'],
      [0, 'sell'],
    ]);
    expect(score().trades).toEqual(['2020-12-29 A order 5 100 0', '2021-01-01 A order -5 110 0']);
    // An account that missed the first signal has nothing to leave alone.
    expect(score(decisions.slice(1)).trades[0]).toBe('2020-12-30 A order 4.5455 110 0');
  });

  describe('with a volatility target', () => {
    // Every calendar day, A moves 1% and B moves 2% the same way.
    const days = Array.from({ length: 120 }, (_, at) => parseDay('2020-01-01') + at);
    const swinging = (name, move) => {
      let price = 100;
      const prices = days.map((_, at) => (price *= 1 + (at % 2 ? move : -move)));
      return historyOf(seriesOf(name, 'daily', days, prices));
    };
    const weightsFor = async (wishes, day = days[100]) => {
      const market = [swinging('A', 0.01), swinging('B', 0.02)];
      const { decisions } = await desk(holdings('volatilityTarget: 0.15'), market, { [formatDay(day)]: wishes });
      return Object.values(decisions[0].weights).map(round);
    };
    const forOnePercent = 0.15 / (0.01 * Math.sqrt(365.25));

    it("scale the whole portfolio, by the calendar's own closes", async () => {
      expect(await weightsFor([1, 0])).toEqual([round(forOnePercent), 0]);
      expect(await weightsFor([1, 1])).toEqual([round(forOnePercent / 3), round(forOnePercent / 3)]);
      expect(await weightsFor([-3, 3])).toEqual([round(-forOnePercent), round(forOnePercent)]);
      expect(await weightsFor([0.5, 0])).toEqual([round(forOnePercent / 2), 0]);
    });

    it('hold nothing that is too young to measure, and cap the leverage of a perfect hedge', async () => {
      expect(await weightsFor([1, 0], days[60])).toEqual([0, 0]);
      expect(await weightsFor([2, -1.0001])).toEqual([expect.closeTo(20 / 3, 2), expect.closeTo(-10 / 3, 2)]);
    });
  });
});

describe('a book', () => {
  const inner = async (said) => {
    const { data, decisions } = await desk(holdings(FREE), PRICES, said);
    const { periods, values } = (await computeWealth(data, decisions))!;
    return { data, decisions, periods: [...periods], values: [...values] };
  };

  it("holds other strategies' wealth, and nets their legs", async () => {
    const [first, second] = [await inner({ '2020-12-28': [1, 0] }), await inner({ '2020-12-29': [-0.5, 1] })];
    expect(first.values.map(round)).toEqual([1, 1.1, 1.21, 1.1]);
    const wealth = Object.entries({ first, second }).map(([name, { periods, values }]) =>
      historyOf(seriesOf(`${name}.wealth`, 'daily', periods, values)),
    );
    const yaml = holdings(FREE, '', '[first.wealth, second.wealth]');
    const { decisions } = await desk(
      yaml,
      wealth,
      { '2020-12-29': [0.6, 0.4] },
      new Map(Object.entries({ first, second })),
    );
    expect(decisions[0].legs).toMatchObject([
      { asset: 'A', lots: 4, price: 100, priceDate: '2020-12-29' },
      { asset: 'B', lots: 8, price: 50, priceDate: '2020-12-29' },
    ]);
  });

  it('orders nothing while it is inside its band and its strategies decide nothing new', async () => {
    const first = await inner({ '2020-12-28': [1, 0], '2021-01-01': [0.5, 0] });
    const wealth = [historyOf(seriesOf('first.wealth', 'daily', first.periods, first.values))];
    const yaml = holdings('band: 0.2', '', '[first.wealth]').replace('1000', '110000');
    const said = { '2020-12-29': [0.5], '2020-12-31': [0.5], '2021-01-01': [0.5] };
    const { decisions } = await desk(yaml, wealth, said, new Map([['first', first]]));
    expect(decisions.map(({ legs: [{ action, lots }] }) => `${action} ${lots}`)).toEqual([
      'buy 550',
      'hold 550',
      'sell 262',
    ]);
  });

  it('sees a wealth that a later revision of a price leaves as it was', async () => {
    const [a, b] = PRICES;
    const revised = {
      ...a,
      periods: Int32Array.from([0, 1, 2, 2, 3, 4], (row) => a.periods[row]),
      releases: Int32Array.from([0, 1, 2, 4, 3, 4], (row) => a.releases[row]),
      values: Float64Array.of(100, 100, 110, 90, 121, 110),
      bases: new Uint8Array(6).fill(a.bases[0]),
    };
    const { data, decisions } = await desk(holdings(FREE), [revised, b], { '2020-12-28': [1, 0] });
    expect([...(await computeWealth(data, decisions))!.values].map(round)).toEqual([1, 1.1, 1.21, 1.1]);
  });
});
