import { formatDay, isRefusal, periodStart } from '@leadline/domain';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readDate } from './cells/dates';
import { readNumber } from './cells/numbers';
import { readSeriesBytes } from './read-series';

const scrap = fc.string({
  unit: fc.constantFrom(...'0123456789.,-/: ()%QMWTZe"\'$'.split(''), 'Jan', '2020'),
  maxLength: 14,
});
const cell = fc.oneof(
  fc.constantFrom(
    '',
    '',
    'date',
    'year',
    'month',
    'series',
    'value',
    'vintage',
    'realtime_end',
    'A',
    'Total',
    'Q1',
    'Jan',
    'Feb',
  ),
  fc.constantFrom(
    '2020',
    '2021',
    '2020-01',
    '2020-02',
    '2020-01-02',
    '2020-01-03',
    '1/2/20',
    '2020Q1',
    'A_20200207',
    '.',
  ),
  fc.constantFrom('1', '2', '2.5', '1,234', '-999', '44000', 'TIME_PERIOD', 'OBS_VALUE'),
  scrap,
);

async function expectSoundOrRefused(text: string) {
  const { series } = await readSeriesBytes(Buffer.from(text), 'fuzz').catch((error) => {
    if (isRefusal(error)) return { series: [] };
    throw error;
  });
  for (const { name, frequency, periods, values, releases } of series) {
    expect(name).not.toBe('');
    expect([values.length, (releases ?? periods).length]).toEqual([periods.length, periods.length]);
    periods.forEach((period, at) => {
      expect(periodStart(period, frequency)).toBe(period);
      expect(Number.isFinite(values[at]) || (releases !== undefined && Number.isNaN(values[at]))).toBe(true);
      if (at > 0) expect(period - periods[at - 1] || releases![at] - releases![at - 1]).toBeGreaterThan(0);
    });
  }
}

const numRuns = 1500;

it('gives a whole day or a finite number, or nothing, for any text', () => {
  fc.assert(
    fc.property(fc.oneof(scrap, fc.string({ unit: 'binary' })), (text) => {
      const day = readDate(text, true)?.ymd ?? NaN;
      expect(Number.isNaN(day) || Number.isInteger(day)).toBe(true);
      expect(Number.isFinite(readNumber(text)?.value ?? 0)).toBe(true);
    }),
    { numRuns },
  );
});

it('reads any grid soundly or refuses it', async () => {
  const grid = fc.array(fc.array(cell, { maxLength: 6 }), { maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(grid, (rows) => expectSoundOrRefused(rows.map((row) => row.join(';')).join('\n'))),
    { numRuns },
  );
});

it('reads any JSON soundly or refuses it', async () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(cell, fc.integer(), fc.constant(null)),
      fc.array(tie('value'), { maxLength: 4 }),
      fc.dictionary(cell, tie('value'), { maxKeys: 4 }),
    ),
  }));
  await fc.assert(
    fc.asyncProperty(value, (document) => expectSoundOrRefused(JSON.stringify(document))),
    { numRuns },
  );
});

it('gives back what was written, in any style and order, or calls it ambiguous', async () => {
  const rows = fc.uniqueArray(fc.tuple(fc.integer({ min: 18_000, max: 18_400 }), fc.integer({ min: -1e9, max: 1e9 })), {
    minLength: 1,
    selector: ([day]) => day,
  });
  const styles = ['en-US', 'en-GB', 'de-DE', 'fr-FR', 'de-CH', 'en-IN', 'sv-SE'].map((locale) => ({
    dates: new Intl.DateTimeFormat(locale, { timeZone: 'UTC' }),
    numbers: new Intl.NumberFormat(locale),
  }));
  await fc.assert(
    fc.asyncProperty(rows, fc.constantFrom(...styles), async (written, { dates, numbers }) => {
      const lines = written.map(([day, value]) => `${dates.format(day * 864e5)};${numbers.format(value / 1000)}`);
      const result = await readSeriesBytes(Buffer.from(['date;A', ...lines].join('\n')), 'a', {
        frequency: 'daily',
      }).catch((error: Error) => error);
      if (result instanceof Error) return void expect(result.message).toMatch(/ambiguous/);
      const [{ periods, values }] = result.series;
      expect(Array.from(periods, (day, at) => [formatDay(day), values[at]])).toEqual(
        written.toSorted(([a], [b]) => a - b).map(([day, value]) => [formatDay(day), value / 1000]),
      );
    }),
    { numRuns: 500 },
  );
});
