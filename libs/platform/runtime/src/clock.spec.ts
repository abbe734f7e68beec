import { expect, it } from 'vitest';
import { clockNow } from './clock';
import { readSettings } from './settings';

const read = (clock: string) => clockNow(readSettings('.', { LEADLINE_CLOCK: clock })).toISOString();

it.each([
  ['2022-11-04', '2022-11-04T12:00:00.000Z'],
  ['2022-11-04T06:00', '2022-11-04T06:00:00.000Z'],
  ['2022-11-04 06:00:30', '2022-11-04T06:00:30.000Z'],
  ['2022-11-04T06:00:30.250Z', '2022-11-04T06:00:30.250Z'],
  ['2022-11-03T23:30-04:00', '2022-11-04T03:30:00.000Z'],
])('reads the clock %s', (clock, instant) => {
  expect(read(clock)).toBe(instant);
});

it.each(['2022-02-30', '2022-11-04T24:00', '2022-11-04T06:61', '06:00', 'today'])('refuses the clock %s', (clock) => {
  expect(() => read(clock)).toThrow('LEADLINE_CLOCK: expected a date or a time');
});
