import { parseDay, seededRandom, type DecisionOf } from '@leadline/domain';
import { asOf } from '@leadline/series';
import { describe, expect, it } from 'vitest';
import { datesBetween } from '../../schedule';
import { backtest, byNameOf, historyOf, seriesOf, strategyOf, walkOf } from '../../walk.fixture';
import { rankOutcome } from '.';

const MONDAY = parseDay('2020-01-06');
/** Closes from Monday on. A null is a day without one. */
const closes = (...prices: (number | null)[]) => {
  const days = prices.flatMap((price, at) => (price === null ? [] : MONDAY + at));
  return asOf(
    historyOf(
      seriesOf(
        'price',
        'daily',
        days,
        prices.filter((price) => price !== null),
      ),
    ),
    MONDAY + 99,
  );
};

describe("the outcome of Monday's ranking", () => {
  const levels = (prices: ReturnType<typeof closes>[], knownBy = MONDAY + 4) =>
    rankOutcome(prices, MONDAY + 1, { type: 'rank', horizon: 2 }, knownBy)?.levels;
  const flat = closes(100, 100, 100, 100, 100);

  it("starts at Tuesday's close, and weighs nearer days more", () => {
    const [beforeTheFill, early, late] = [
      closes(100, 150, 149, 149),
      closes(100, 100, 103, 103),
      closes(100, 100, 100, 105),
    ];
    expect(levels([beforeTheFill, early, late, flat])).toEqual([0, 3, 2, 1]);
  });

  it('starts at the first close of an asset that was shut on Tuesday, and waits for its horizon', () => {
    const shut = closes(100, null, 150, 149, 149);
    expect(rankOutcome([shut, flat], MONDAY + 1, { type: 'rank', horizon: 2 }, MONDAY + 4)).toEqual({
      levels: [0, 1],
      released: MONDAY + 4,
    });
    expect(levels([closes(100, null, 150, 149), flat])).toBeUndefined();
  });

  it('weighs all days alike for a return target', () => {
    const prices = [closes(100, 100, 103, 103), closes(100, 100, 100, 105)];
    expect(rankOutcome(prices, MONDAY + 1, { type: 'return', horizon: 2 }, MONDAY + 4)?.levels).toEqual([0, 1]);
  });

  it('gives equal returns the same level', () => {
    expect(levels([flat, flat, closes(100, 100, 101, 101)])).toEqual([0.5, 0.5, 2]);
  });

  it('counts the fall of an asset that was then delisted, and leaves out one that could not be bought', () => {
    const [fell, gone, young] = [closes(100, 100, 60), closes(100), closes(null, null, 100, 200, 300)];
    expect(levels([fell, gone, young, flat], MONDAY + 60)).toEqual([0, NaN, NaN, 1]);
  });
});

describe('assets that come and go', () => {
  const random = seededRandom(1);
  const asset = (name: string, from: string, to: string) => {
    const days = datesBetween('day', parseDay(from), parseDay(to));
    let price = 100;
    return historyOf(
      seriesOf(
        name,
        'daily',
        days,
        days.map(() => (price *= 1 + 0.01 * random.normal())),
      ),
    );
  };
  const old = ['A', 'B', 'C'].map((name) => asset(name, '2013-01-01', '2020-12-31'));
  const yaml = (network = '', more = '', feature = '100 * returns(asset)') => `
decide: { every: week, from: 2020-01-01 }
refit: { every: year }
assets: { feed: test }
features: { f: "${feature}" }
network: { target: { type: rank, horizon: 5 }, inputs: [f], epochs: 1, seeds: 1, ${network} }
signal: { type: ranking }
${more}`;
  const rankings = async (text: string, histories: typeof old, to = '2020-01-31') =>
    (await backtest(
      text,
      histories,
      to,
      histories.map(({ name }) => name),
    )) as Awaited<ReturnType<typeof backtest>> & { decisions: DecisionOf<'ranking'>[] };
  const withYoung = [...old, asset('YOUNG', '2018-12-01', '2020-12-31')];

  it.each(['shared: true', 'shared: false', 'head: listwise'])(
    'keeps the old rows beside a young asset, with %s',
    async (network) => {
      const setup = {
        strategy: strategyOf(yaml(`${network}, minimumRows: 40`)),
        assets: withYoung.map(({ name }) => name),
      };
      const { outputs } = await walkOf(setup, byNameOf(withYoung), parseDay('2020-01-31'));
      expect(outputs.get('network')![0].made[0].names).toEqual(['A', 'B', 'C', 'YOUNG']);
    },
  );

  it('trains on more rows than the young asset has', async () => {
    expect((await rankings(yaml('minimumRows: 1000'), withYoung)).gaps).toEqual([]);
  });

  it('lets an asset wait until it is old enough for the inputs', async () => {
    const { decisions } = await rankings(yaml('', '', 'returns(asset, 300)'), withYoung);
    expect(Object.keys(decisions[0].ranks)).toEqual(['A', 'B', 'C']);
  });

  it('drops a delisted optional asset within two weekdays, and goes on', async () => {
    const histories = [...old, asset('GONE', '2013-01-01', '2020-02-12')];
    const { decisions, gaps, edgeTest } = await rankings(yaml('', 'optional: [GONE]'), histories, '2020-06-30');
    expect(gaps).toEqual([]);
    expect(decisions.findLast(({ ranks }) => 'GONE' in ranks)?.asOf).toBe('2020-02-09');
    expect(edgeTest?.outcomes).toBe(decisions.length);
  });

  it('gives equal scores the same rank', async () => {
    const { decisions } = await rankings(yaml('', '', 'weekday(asset) == 1'), old);
    expect(decisions[0].ranks).toEqual({ A: 1, B: 1, C: 1 });
  });
});
