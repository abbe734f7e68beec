import { formatDay, parseDay, periodEnd, weekdayOf, type Decision, type Frequency } from '@leadline/domain';
import { isIndexDay, type History } from '@leadline/series';
import { expect, it } from 'vitest';
import { strategySchema } from '../schema';
import { judgeInputs } from './overdue';

const isWeekday = (day: number) => weekdayOf(day) <= 5;

function series(name: string, from: string, to: string, has = isWeekday, frequency: Frequency = 'daily', lag = 0) {
  const days = Array.from({ length: parseDay(to) - parseDay(from) + 1 }, (_, at) => parseDay(from) + at);
  const periods = Int32Array.from(days.filter(has));
  const releases = periods.map((period) => periodEnd(period, frequency) + lag);
  const rows = { periods, releases, values: new Float64Array(periods.length), bases: new Uint8Array(periods.length) };
  return { name, feed: 'f', frequency, lag, staleAfter: 100, simulated: false, ...rows };
}

const RANKING = {
  assets: ['A'],
  network: { target: { type: 'rank', horizon: 5 }, inputs: ['asset'] },
  signal: { type: 'ranking' },
};

function judge(
  asOf: string,
  histories: History[],
  keys: object = RANKING,
  decision: object = { type: 'ranking', ranks: { A: 1 } },
) {
  const strategy = {
    name: 's',
    ...strategySchema.parse({ decide: { every: 'day', from: '2020-01-01' }, features: {}, ...keys }),
  };
  const setup = { strategy, assets: (strategy.assets ?? []) as string[] };
  return judgeInputs(setup, new Map(histories.map((each) => [each.name, each])), { asOf, ...decision } as Decision);
}

/** The first date on which a ranking of this one asset is not tradable. */
function firstOverdue(history: History, keys?: object) {
  let day = history.releases.at(-1)!;
  while (judge(formatDay(day), [history], keys).tradable) day++;
  return formatDay(day);
}

it('gives the age of each input, and the reason not to trade', () => {
  expect(judge('2022-11-15', [series('A', '2022-01-03', '2022-11-01')])).toEqual({
    inputs: [{ series: 'A', period: '2022-11-01', ageDays: 14, overdue: true }],
    tradable: false,
    untradableReason: 'A is overdue: its last value is for 2022-11-01, 14 days old',
  });
});

it.each([
  ['on weekdays', series('A', '2022-01-03', '2022-11-01'), '2022-11-03'],
  ['over a weekend', series('A', '2022-01-03', '2022-11-03'), '2022-11-07'],
  ['after its lag', series('A', '2022-01-03', '2022-11-01', isWeekday, 'daily', 1), '2022-11-04'],
  ['on all seven days', series('A', '2022-01-03', '2022-11-04', () => true), '2022-11-06'],
  [
    'from Sunday to Thursday',
    series('A', '2022-01-03', '2022-11-02', (day) => ![5, 6].includes(weekdayOf(day))),
    '2022-11-06',
  ],
  ['over an Easter that it has always kept', series('A', '2018-01-02', '2022-04-14', isIndexDay), '2022-04-20'],
  ['over a Christmas that it has always kept', series('A', '2014-01-02', '2021-12-24', isIndexDay), '2022-01-04'],
  [
    'for a month',
    series('A', '2021-01-01', '2022-09-01', (day) => formatDay(day).endsWith('01'), 'monthly', 4),
    '2022-11-07',
  ],
])('is overdue once two values are missing %s', (_, history, date) => {
  expect(firstOverdue(history)).toBe(date);
});

it("keeps the Baltic Exchange's holidays for an FFA, however short its history", () => {
  const target = { type: 'settlement', contract: 'quarter+1', price: 'A', spot: 'A' };
  const keys = { network: { target, inputs: ['A'] }, signal: { type: 'position' } };
  expect(firstOverdue(series('A', '2022-06-01', '2022-12-23'), keys)).toBe('2023-01-04');
});

it('trades without an optional asset that the decision leaves out, and says nothing of trading for a forecast', () => {
  const histories = [series('A', '2022-01-03', '2022-11-10'), series('B', '2022-01-03', '2022-11-01')];
  const keys = { ...RANKING, assets: ['A', 'B'], optional: ['B'] };
  const decisions = [
    { type: 'ranking', ranks: { A: 1 } },
    { type: 'ranking', ranks: { A: 1, B: 2 } },
    { type: 'forecast' },
  ];
  expect(decisions.map((decision) => judge('2022-11-10', histories, keys, decision).tradable)).toEqual([
    true,
    false,
    undefined,
  ]);
});
