import { expect, it } from 'vitest';
import { afterFailure, restUntil } from './retry';

it('gives up after about three days', () => {
  let now = 0;
  for (let failures = 1, outcome; (outcome = afterFailure(failures, now, 0.5)).status === 'pending'; failures++)
    now = +outcome.dueAt;
  expect(now / 86_400_000).toBeCloseTo(3, 1);
});

it('heeds Retry-After as seconds or a date, up to a day', () => {
  const rests = ['120', 'Thu, 01 Jan 1970 00:01:00 GMT', '99999999', 'soon', undefined].map((text) =>
    restUntil(text, 0)?.getTime(),
  );
  expect(rests).toEqual([120_000, 60_000, 86_400_000, undefined, undefined]);
});
