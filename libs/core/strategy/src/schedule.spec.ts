import { formatDay, parseDay } from '@leadline/domain';
import { expect, it } from 'vitest';
import { dateOnOrBefore, datesBetween, refitGroups } from './schedule';
import { lastPassedDay } from './timing/cutoff';
import type { Strategy } from './schema';

it.each([
  ['day', '2024-03-01 2024-03-04 2024-03-05', '2024-03-05'],
  ['week', '2024-03-03 2024-03-10', '2024-03-16'],
  ['month', '2024-03-31 2024-04-30', '2024-05-30'],
  ['quarter', '2024-03-31 2024-06-30', '2024-06-30'],
  ['year', '2024-12-31', '2025-12-30'],
] as const)('decides every %s on its last day', (every, expected, to) => {
  expect(datesBetween(every, parseDay('2024-03-01'), parseDay(to)).map(formatDay).join(' ')).toBe(expected);
  expect(formatDay(dateOnOrBefore(every, parseDay(to)))).toBe(expected.slice(-10));
});

it('refits on the first decision date of each period', () => {
  const strategy = { decide: { every: 'month', from: '2024-02-15' }, refit: { every: 'quarter' } } as Strategy;
  expect(refitGroups(strategy, parseDay('2024-05-31')).map((dates) => dates.map(formatDay))).toEqual([
    ['2024-02-29', '2024-03-31'],
    ['2024-04-30', '2024-05-31'],
  ]);
});

it.each([
  [undefined, 'UTC', '2024-07-01T23:59:00Z', '2024-06-30'],
  ['18:00', 'Europe/London', '2024-07-01T16:59:00Z', '2024-06-30'],
  ['18:00', 'Europe/London', '2024-07-01T17:00:00Z', '2024-07-01'],
  [undefined, 'Asia/Singapore', '2024-07-01T16:00:00Z', '2024-07-01'],
])('with cutoff %s in %s, at %s the last day passed is %s', (cutoff, timeZone, now, expected) => {
  expect(formatDay(lastPassedDay({ every: 'day', from: '2024-01-01', cutoff, timeZone }, new Date(now)))).toBe(
    expected,
  );
});
