import { parseDay, type Checks } from '@leadline/domain';
import { describe, expect, it } from 'vitest';
import { asOf } from './as-of';
import { load, months, source, type Row } from './histories.fixture';
import { insertionOf } from './vintages';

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
    const released = { name: 'X', frequency: 'monthly' as const, ...insertionOf(history, snapshot!, releasedOn) };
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
