import { formatDay, parseDay, type Checks } from '@leadline/domain';
import { describe, expect, it } from 'vitest';
import { asOf } from './as-of';
import { load, months, source, type Row } from './histories.fixture';
import { planLoad } from './load-plan';
import { previewChecks } from './previews';
import { insertVintage } from './vintages';

const calm = Array.from({ length: 36 }, (_, at) => 100 + at + (at % 3));
const monthly = (values: number[], from = '2017-01') => source('monthly', months(from, values));
const { history: stored } = load(undefined, monthly(calm));
const reasonFor = (values: number[], checks: Checks = {}) =>
  load(stored, monthly(values), { checks }).plan.suspects[0]?.reason;

describe('the default checks', () => {
  it.each([
    ['a crash and its rebound', [...calm, 118, 75, 105]],
    ['a rebased index', calm.map((value) => value / 3)],
    ['prices adjusted for a split of 20 for 1', [...calm, 138].map((value) => value / 20)],
  ])('let through %s', (_, values) => {
    expect(reasonFor(values)).toBeUndefined();
  });

  it('tell a monthly shock of 11.1 times from a decimal point, after an earlier large step', () => {
    const claims = calm.with(5, 140);
    const { history } = load(undefined, monthly(claims));
    const reasonAt = (factor: number) => load(history, monthly([...claims, 137 * factor])).plan.suspects[0]?.reason;
    expect([reasonAt(11.1), reasonAt(10.1)]).toEqual([undefined, expect.stringContaining('a digit too many')]);
  });

  it("are previewed on a feed's files together, by each series' own settings", () => {
    const files = [monthly(calm), monthly([1380], '2020-01')].map((series, at) => ({
      source: `${at}.csv`,
      series: [series],
    }));
    const preview = (series) =>
      previewChecks({ source: 'push', simulated: false, series }, files, { today: parseDay('2020-02-20') });
    expect(preview({})).toEqual([{ series: 'X', vintage: '2020-02-20', reason: expect.stringMatching(/^jump/) }]);
    expect(preview({ X: { checks: { jump: false } } })).toEqual([]);
  });

  it('let a restless series double', () => {
    const restless = calm.map((value, at) => value * (at % 2 ? 1.3 : 1));
    const { history } = load(undefined, monthly(restless));
    expect(load(history, monthly([...restless, 400])).plan.suspects).toEqual([]);
  });

  it.each([
    ['a slipped decimal point', [...calm, 1380], /^jump: it goes from 137 for 2019-12-01 to 1380 for 2020-01-01/],
    ['a zero for a missing value', [...calm, 0], /^jump/],
    ['a wrong first value', calm.with(0, 10), /^jump/],
    ['thousands for millions', calm.map((value) => value * 1000), /^unit: 36 values are about 1000 times/],
    ['fractions for percents', calm.map((value) => value / 100), /^unit/],
    ['new periods in another unit', [...calm, 0.138, 0.139], /^unit/],
  ])('hold %s, and store none of it', (_, values, reason) => {
    expect(reasonFor(values)).toMatch(reason);
    expect(load(stored, monthly(values)).plan.rows.periods).toHaveLength(0);
    expect(reasonFor(values, { jump: false, unit: false })).toBeUndefined();
  });

  it('hold a first history with a wild value', () => {
    expect(load(undefined, monthly(calm.with(20, 1e5))).plan.suspects[0].reason).toMatch(/^jump/);
  });

  it('hold a change of frequency', () => {
    const daily = source('daily', [['2020-01-02', 1]]);
    expect(load(stored, daily).plan.suspects[0].reason).toBe('frequency: it was monthly and is now daily');
    expect(load(stored, daily, { checks: { frequency: false } }).plan.startsHistory).toBe(true);
  });
});

describe('a daily quote', () => {
  const start = parseDay('2022-01-03');
  const daily = (values: number[], skip = 0) =>
    source(
      'daily',
      values.map((value, at): Row => [formatDay(start + skip + at), value]),
    );
  const wiggle = (level: number, count: number) =>
    Array.from({ length: count }, (_, at) => Math.round(level * (100 + 6 * Math.sin(at * at))) / 100);
  const fund = [...wiggle(7384, 99), 7384];
  const rolling = [...wiggle(2546, 88), ...wiggle(7384, 11), 7384];
  const reasonAfter = (past: number[], incoming, checks: Checks = {}) =>
    load(load(undefined, daily(past)).history, incoming, { checks }).plan.suspects[0]?.reason;

  it.each([
    [73_840, /digit too many/],
    [-7384, /minus sign/],
    [0, /zero for a missing/],
    [740, /digit too few/],
  ])('of %d after 7,384 is held, even after a large roll and in a first history', (slip, reason) => {
    expect(reasonAfter(rolling, daily([...rolling, slip]))).toMatch(reason);
    expect(reasonAfter(rolling, daily([slip], 100))).toMatch(reason);
    expect(load(undefined, daily([...rolling, slip, 7390])).plan.suspects[0].reason).toMatch(reason);
    expect(reasonAfter(rolling, daily([...rolling, slip]), { jump: { percent: 1000 } })).toBeUndefined();
  });

  it.each([0.38, 0.5, 2, 2.9])('may roll by %d times', (factor) => {
    expect(reasonAfter(rolling, daily([...rolling, 7384 * factor]))).toBeUndefined();
  });

  it.each([0.38, 0.55, 0.75, 2.9])('may move by %d times for the first time', (factor) => {
    expect(reasonAfter(fund, daily([...fund, 7384 * factor]))).toBeUndefined();
  });

  it('may be a rate that moves by a tick near zero', () => {
    const rate = Array.from({ length: 100 }, (_, at) => (at % 20 ? 0.02 : 0.03));
    for (const next of [0, 0.01, 0.04]) expect(reasonAfter(rate, daily([...rate, next]))).toBeUndefined();
  });

  it('is held after a raw split, and loads once its whole history is adjusted', () => {
    expect(reasonAfter(fund, daily([...fund, 3750]))).toMatch(/^jump: .* looks like a split/);
    expect(load(undefined, daily([...fund, ...wiggle(3692, 30)])).plan.suspects[0].reason).toMatch(/split/);
    expect(reasonAfter(fund, daily([...fund.map((price) => price / 2), 3750]))).toBeUndefined();
  });

  it.each([0.5, 0.99])('is held when a short file splices on prices adjusted by %d', (factor) => {
    const adjusted = [...fund, 7400].slice(95).map((price) => price * factor);
    expect(reasonAfter(fund, daily(adjusted, 95))).toMatch(/^jump: 5 values from 2022-04-08 are 0\.\d+ times/);
  });

  it('is held when its date is in the future, though a rehearsal may run on past its clock', () => {
    const typo = source('daily', [
      ['2022-04-13', 7380],
      ['2032-04-14', 7390],
    ]);
    const { history } = load(undefined, daily(fund));
    const reasonOn = (today: string, incoming, rehearsed: boolean, checks: Checks = {}) => {
      const receipt = { at: Date.parse(today), ledger: 1, rehearsed };
      const options = { lag: 0, today: parseDay(today), restate: false, checks, receipt };
      return planLoad(history, incoming, options).suspects[0]?.reason;
    };
    for (const rehearsed of [false, true])
      expect(reasonOn('2022-04-14', typo, rehearsed)).toBe(
        'future: it has a value for 2032-04-14, which had not begun on 2022-04-14',
      );
    expect(reasonOn('2022-04-14', typo, false, { future: false })).toBeUndefined();
    const runsOn = daily(wiggle(7384, 5), 100);
    expect([reasonOn('2022-04-13', runsOn, false), reasonOn('2022-04-13', runsOn, true)]).toEqual([
      expect.stringMatching(/^future/),
      undefined,
    ]);
  });
});

it.each<[Checks, RegExp]>([
  [{ range: { max: 140 } }, /^range: 150 for 2020-01-01 is above the maximum of 140/],
  [{ jump: { percent: 5, times: 0 } }, /^jump/],
  [{ maxAge: '60d' }, /^maxAge: its newest period, 2020-01-01, ended 3623 days earlier/],
])('heeds the setting %j', (checks, reason) => {
  expect([reasonFor([...calm, 150]), reasonFor([...calm, 150], checks)]).toEqual([
    undefined,
    expect.stringMatching(reason),
  ]);
});

describe('dated vintages', () => {
  const rows: Row[] = [
    ['2020-01-01', 1, '2020-02-03'],
    ['2020-01-01', 99, '2020-03-03'],
    ['2020-01-01', 1, '2020-04-03'],
    ['2020-02-01', 2, '2020-03-03'],
  ];
  const checks = { range: { max: 10 } };
  const { history, plan } = load(undefined, source('monthly', rows), { checks });
  const timeline = (of) => ['2020-03-02', '2020-03-03', '2020-04-03'].map((day) => [...asOf(of, parseDay(day)).values]);

  it('are held one by one, and take their place when released', () => {
    expect(timeline(history)).toEqual([[1], [1], [1, 2]]);
    const [{ snapshot, releasedOn }] = plan.suspects;
    const released = { name: 'X', frequency: 'monthly' as const, ...insertVintage(history, snapshot!, releasedOn) };
    const after = load(history, released).history;
    expect(timeline(after)).toEqual([[1], [99, 2], [1, 2]]);
    const again = load(after, source('monthly', rows), { checks }).plan;
    expect([again.suspects, again.rows.periods.length]).toEqual([[], 0]);
  });

  it('are not lost to a file that spoils a stored one', () => {
    const spoilt = load(history, source('monthly', [['2020-01-01', 50, '2020-02-03']]), { checks });
    expect(spoilt.plan.suspects[0].reason).toMatch(/^range/);
    expect(timeline(spoilt.history)).toEqual(timeline(history));
  });
});
