import { firstDayOf, formatDay, parseDay, seededRandom, type Decision, type Signal } from '@leadline/domain';
import { ARRIVAL, SOURCE, type History } from '@leadline/series';
import { describe, expect, it } from 'vitest';
import { PointInTimeData } from '../point-in-time-data';
import { datesBetween } from '../schedule';
import { decideOn } from '../signals/handler.fixture';
import { historyOf, seriesOf, strategyOf } from '../walk.fixture';
import { singleInputLogits } from './input-logits';
import { scoreLiveRecord } from './live-record';
import { checkPointInTime } from './provenance';
import { identifyVariant } from './variants';
import { reachVerdict } from './verdict';
import type { Decided } from './walk-forward';

const judge = async (decided: Decided, revised = {}) => {
  const { isPointInTime, revisedSeries } = checkPointInTime(decided.data, decided.decisions, revised);
  return { ...(await reachVerdict(decided, decided.decisions, { variants: 1, isPointInTime })).card, revisedSeries };
};

describe("a monthly forecast's verdict", () => {
  const random = seededRandom(1);
  const months = Array.from({ length: 360 }, (_, at) => firstDayOf(1990 * 12 + at, 'monthly'));
  const events = months.map(() => Number(random.uniform() < 0.3));
  const history = historyOf(seriesOf('EVENT', 'monthly', months, events), 5);
  const forecast = (guess: (event: number, month: number) => number, given: History = history, count = 300) =>
    decideOn(
      `
      decide: { every: month, from: 1995-01-01 }
      features: { event: EVENT }
      network: { target: { type: next, of: event }, inputs: [event] }
      signal: { type: forecast }`,
      [given],
      months.slice(-count - 1, -1).map((period, at) => {
        const month = months.length - count - 1 + at;
        return { date: months[month + 1] - 1, period, values: [guess(events[month], month)] };
      }),
    );
  const skilled = (event: number) => 0.15 + 0.5 * event;
  const datedFrom = (month: number, basis: number) => ({
    ...history,
    bases: history.bases.map((was, at) => (at >= month ? basis : was)),
  });

  it('gives the reason for which it is unproven', async () => {
    const reasons = [
      await forecast(skilled, history, 8),
      await forecast(() => 0.3),
      await forecast((event) => 0.65 - 0.5 * event),
    ];
    const cards = await Promise.all(reasons.map((decided) => judge(decided, { EVENT: false })));
    expect(cards.map(({ edgeReason }) => edgeReason)).toEqual(['too short', 'no better', 'worse']);
    expect(Object.keys(cards[0].baselines)).toEqual(expect.arrayContaining(['trailing base rate', 'never']));
  });

  it('proves nothing on revised data, unless the feed says that it is never revised', async () => {
    const decided = await forecast(skilled);
    expect(await judge(decided)).toMatchObject({
      edge: 'unproven',
      edgeReason: 'on revised data only',
      revisedSeries: ['EVENT'],
      edgeTest: { outcomes: 300 },
    });
    expect(await judge(decided, { EVENT: false })).toMatchObject({ edge: 'proven', revisedSeries: [] });
  });

  it.each([SOURCE, ARRIVAL])(
    'tests the decisions on vintages or arrivals alone, and scores them all',
    async (basis) => {
      const dated = datedFrom(259, basis);
      expect(await judge(await forecast(skilled, dated))).toMatchObject({
        edge: 'proven',
        edgeTest: { outcomes: 99, from: '2011-09-30' },
      });
      const skilledBefore = await judge(await forecast((event, month) => (month < 260 ? skilled(event) : 0.3), dated));
      expect(skilledBefore.edgeReason).toBe('on revised data only');
      expect(skilledBefore.scores.brier).toBeLessThan(skilledBefore.edgeTest!.value);
    },
  );

  it('leaves out of the live record a forecast that was published after its outcome', async () => {
    const decided = await forecast(skilled, history, 3);
    const publish = (decision: Decision, daysLater: number) =>
      ({ ...decision, publishedAt: `${formatDay(parseDay(decision.asOf) + daysLater)}T08:00:00Z` }) as Signal;
    const live = await scoreLiveRecord(
      decided,
      decided.decisions.map((decision, at) => publish(decision, at === 1 ? 20 : 1)),
      1,
    );
    expect(live).toMatchObject({ signals: 3, edgeTest: { outcomes: 2 } });
  });
});

it("gives a late reference a logit on each input, which neither that input's own model nor a weak namesake gets past", async () => {
  const random = seededRandom(2);
  const months = Array.from({ length: 480 }, (_, at) => firstDayOf(1980 * 12 + at, 'monthly'));
  const states = months.map(() => Number(random.uniform() < 0.25));
  const input = states.map((state) => random.normal() - 2 * state);
  const decided = await decideOn(
    `
    decide: { every: month, from: 1995-01-01 }
    features: { a: A }
    regime: { inputs: [a], states: [bad, good] }
    signal: { type: regime, state: bad }
    evaluate: { reference: REC, baselines: { logit on a: a > 9 } }`,
    [historyOf(seriesOf('A', 'monthly', months, input), 5), historyOf(seriesOf('REC', 'monthly', months, states), 730)],
    months.slice(180, -2).map((period, at) => {
      const bad = 1 / (1 + 3 * Math.exp(2 * input[180 + at] + 2));
      return { date: months[182 + at] - 1, period, names: ['bad', 'good'], values: [bad, 1 - bad] };
    }),
  );
  const { scores, baselines, edgeReason, edgeTest } = await judge(decided, { A: false });
  expect(scores.brier).toBeLessThan(0.6 * baselines['base rate'].brier!);
  expect([edgeReason, edgeTest?.baseline]).toEqual(['no better', 'logit on a']);

  const { setup, histories, knownBy } = decided.data;
  const reader = strategyOf(`
    decide: { every: month, from: 1995-01-01 }
    signal: { type: regime, from: '"test.bad"', state: bad, otherwise: good }`);
  const reading = new PointInTimeData({ strategy: reader, assets: [], upstream: [setup] }, histories, knownBy);
  expect(singleInputLogits(reading, 'REC', decided.decisions)).toEqual({
    'logit on a of test': singleInputLogits(decided.data, 'REC', decided.decisions)['logit on a'],
  });
});

describe("a desk's own daily predictions", () => {
  const random = seededRandom(4);
  const days = datesBetween('day', parseDay('2019-01-01'), parseDay('2019-12-31'));
  const events = days.map(() => Number(random.uniform() < 0.5));
  const said = days.map((_, at) => 20 + 60 * (events[at + 1] ?? 0));
  const [event, desk] = [events, said].map((values, at) =>
    historyOf(seriesOf(['EVENT', 'DESK'][at], 'daily', days, values)),
  );
  const verdictOn = async (from: string, predictions: History) =>
    judge(
      await decideOn(
        `decide: { every: day, from: 2019-01-01 }\nsignal: { type: forecast, from: "${from}", target: { type: next, of: EVENT } }`,
        [event, predictions],
        days.map((date, at) => ({ date, values: [said[at] / 100] })),
      ),
      { DESK: false },
    );

  it('prove nothing when they were loaded afterwards, whatever their feed says', async () => {
    expect(await verdictOn('DESK / 100', desk)).toMatchObject({
      edgeReason: 'on revised data only',
      revisedSeries: ['DESK'],
    });
  });

  it('prove an edge with vintage dates', async () => {
    expect((await verdictOn('DESK / 100', { ...desk, bases: desk.bases.map(() => SOURCE) })).edge).toBe('proven');
  });
});

describe("a ranking's trades, worked by hand", () => {
  // From Monday 6 January to Friday 10 January, and then Monday 13.
  const days = datesBetween('day', parseDay('2020-01-06'), parseDay('2020-01-13'));
  const prices = {
    A: [100, 110, 121, 121, 108.9, 108.9],
    B: [100, 100, 95, 114, 114, 114],
    C: [100, 100, 100, 101, 102, 103],
  };
  const [names, histories] = [
    Object.keys(prices),
    Object.entries(prices).map(([name, values]) => historyOf(seriesOf(name, 'daily', days, values))),
  ];
  const rank = (timeZone = 'UTC') =>
    decideOn(
      `
      decide: { every: day, from: 2020-01-06, timeZone: ${timeZone} }
      features: { change: returns(asset) }
      network: { target: { type: rank, horizon: 1 }, inputs: [change] }
      signal: { type: ranking, costBasisPoints: 100 }`,
      histories,
      [
        [3, 1, 2],
        [1, 3, 2],
        [1, 3, 2],
      ].map((values, at) => ({ date: days[at], names, values })),
      names,
    );
  const wealth = (decided: Decided, decisions) => [...decided.rule.score(decisions)!.trading!.simulation!.wealth];

  it("buys Monday's best at Tuesday's close, and pays to switch on Wednesday", async () => {
    const decided = await rank();
    const [tuesday, wednesday, thursday] = wealth(decided, decided.decisions);
    expect(tuesday).toBeCloseTo(0.99, 3);
    expect(wednesday).toBeCloseTo(0.99 * 1.1 * 0.98, 2);
    expect(thursday / wednesday).toBeCloseTo(1.2, 2);
    // The outcomes are A C B, then B C A, then C B A. Only the first is known by Wednesday, and momentum needs a month.
    const { scores, baselines } = await judge(decided);
    expect(scores.rankIc).toBeCloseTo((1 + 1 + 0.5) / 3, 12);
    expect(baselines['12-1 momentum'].rankIc).toBe(0);
    expect(baselines['past mean rank'].rankIc).toBeCloseTo((0 + 0 - 0.5) / 3, 12);
  });

  it.each([
    ['2020-01-07T11:59:00Z', 'UTC', 1],
    ['2020-01-07T12:00:00Z', 'UTC', -1],
    ['2020-01-07T12:00:00Z', 'America/New_York', 1],
    ['2020-01-06T09:00:00Z', 'UTC', 1],
  ])("scores Monday's signal from its publication at %s in %s", async (publishedAt, timeZone, rankIc) => {
    const decided = await rank(timeZone);
    const live = await scoreLiveRecord(decided, [{ ...decided.decisions[0], publishedAt } as Signal], 1);
    expect(live?.scores.rankIc).toBe(rankIc);
  });

  it('trades a correction from its own publication', async () => {
    const decided = await rank();
    const [first, second, third] = decided.decisions;
    const [, wednesday] = wealth(decided, [
      { ...first, fillsFrom: days[1] },
      { ...second, asOf: first.asOf, period: first.period, fillsFrom: days[2] },
      third,
    ]);
    expect(wednesday).toBe(wealth(decided, decided.decisions)[1]);
  });
});

it('does not prove a true lead that costs eat, and tests the profit apart', async () => {
  const random = seededRandom(3);
  const days = datesBetween('day', parseDay('2019-01-01'), parseDay('2020-01-01'));
  const names = ['A', 'B', 'C'];
  const returns = names.map(() => days.map(() => 0.01 * random.normal()));
  const histories = names.map((name, at) => {
    let price = 100;
    return historyOf(
      seriesOf(
        name,
        'daily',
        days,
        returns[at].map((change) => (price *= 1 + change)),
      ),
    );
  });
  const at = async (costBasisPoints: number) =>
    judge(
      await decideOn(
        `
        decide: { every: day, from: 2019-01-01 }
        features: { change: returns(asset) }
        network: { target: { type: rank, horizon: 1 }, inputs: [change] }
        signal: { type: ranking, costBasisPoints: ${costBasisPoints} }`,
        histories,
        days
          .slice(0, -2)
          .map((date, day) => ({ date, names, values: returns.map((each) => each[day + 2] + 0.01 * random.normal()) })),
        names,
      ),
    );
  expect(await at(0)).toMatchObject({ edge: 'proven', edgeTest: { profit: { profitable: true, significant: true } } });
  expect(await at(100)).toMatchObject({ edgeReason: 'loses after costs', edgeTest: { profit: { profitable: false } } });
});

describe('a variant', () => {
  const base = `
decide: { every: month, from: 2000-01-01 }
features: { growth: logdiff(GDP), slow: growth <= 0 }
network: { target: { type: next, of: slow }, inputs: [growth] }
signal: { type: forecast }`;
  const identify = (yaml: string, name = 'test') =>
    identifyVariant({ strategy: { ...strategyOf(yaml), name }, assets: [] })!;

  it('is the same under another name, description or allowance', () => {
    expect(
      identify(`${base.replace('growth <= 0', 'growth<=0')}\ndescription: Mine\nevaluate: { variants: 3 }`, 'copy'),
    ).toEqual(identify(base));
  });

  it('asks the same question after any edit but to its target', () => {
    const { question, definition } = identify(base);
    for (const edited of [`${base}\nseed: 2`, base.replaceAll('slow', 'weak'), base.replace('2000', '2005')]) {
      expect(identify(edited).question).toBe(question);
      expect(identify(edited).definition).not.toBe(definition);
    }
    expect(identify(base.replace('<= 0', '> 0.01')).question).not.toBe(question);
  });
});
