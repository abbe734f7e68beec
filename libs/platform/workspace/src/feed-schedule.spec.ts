import { feedSchema } from '@leadline/domain';
import { expect, it } from 'vitest';
import { checkSchedule, nextFetchAfter } from './feed-schedule';

it.each([
  ['30 8 * * 1-5', '2026-03-05T14:00Z', '2026-03-06T13:30:00.000Z'],
  ['30 8 * * 1-5', '2026-03-06T13:30Z', '2026-03-09T12:30:00.000Z'],
  // 02:30 never comes on the 8th of March, and 01:30 comes twice on the 1st of November.
  ['30 2 * * *', '2026-03-07T08:00Z', '2026-03-08T07:30:00.000Z'],
  ['30 1 * * *', '2026-11-01T05:30:01Z', '2026-11-02T06:30:00.000Z'],
])('follows %s in New York from %s', (cron, from, next) => {
  expect(nextFetchAfter(new Date(from), { cron, timeZone: 'America/New_York' }).toISOString()).toBe(next);
});

it.each(['30 8', '61 * * * *', '0 0 30 2 *', 'daily'])('refuses the schedule %s', (cron) => {
  expect(checkSchedule(feedSchema.parse({ source: 'file', path: 'data', schedule: { cron } }))).toHaveLength(1);
});
