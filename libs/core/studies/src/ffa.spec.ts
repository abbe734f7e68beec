import { parseDay, periodIndex } from '@leadline/domain';
import { expect, test } from 'vitest';
import { interpolate } from './ffa';

test("interpolation gives a day part of the next month's value, and is level beyond the ends", () => {
  const periods = Int32Array.from(['2008-04-01', '2008-05-01'], (day) => periodIndex(parseDay(day), 'monthly'));
  const days = ['2008-03-20', '2008-04-01', '2008-04-16', '2008-05-01', '2008-06-10'].map(parseDay);
  const values = interpolate({ frequency: 'monthly', periods, values: Float64Array.of(10, 40) }, days);
  expect([...values]).toEqual([10, 10, 25, 40, 40]);
});
