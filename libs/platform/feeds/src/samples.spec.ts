import { readdirSync, readFileSync } from 'node:fs';
import { formatDay } from '@leadline/domain';
import { lacks, sharedPath } from '@leadline/testing';
import { describe, expect, it } from 'vitest';
import { readSeriesFile } from './read-series';

interface Expected {
  refused?: string;
  count?: number;
  series?: { name: string; frequency: string; periods: number; first: unknown; last: unknown; releases?: unknown[] }[];
}

const absent = lacks(sharedPath('formats'));

describe.skipIf(absent)('files as users bring them', () => {
  const cases = (absent ? [] : ['', 'agencies/']).flatMap((folder) =>
    Object.entries<Expected>(JSON.parse(readFileSync(sharedPath('formats', `${folder}expected.json`), 'utf8'))).map(
      ([file, expected]) => [folder + file, expected] as const,
    ),
  );

  it.each(cases)('%s', async (file, { refused, count, series = [] }) => {
    const reading = readSeriesFile(sharedPath('formats', file));
    if (refused) return expect(reading).rejects.toThrow(new RegExp(`: .*(${refused})`, 'i'));
    if (count !== undefined) {
      const names = (await reading).series.map(({ name }) => name);
      expect(names).toHaveLength(count);
      expect(names.filter((name) => /\d{4}|\d:\d\d/.test(name))).toEqual([]);
    }
    for (const { name, releases = [], ...expected } of series) {
      const found = (await reading).series.find((one) => one.name.includes(name))!;
      const rows = Array.from(found.periods, (period, at) => [
        formatDay(period),
        found.releases && formatDay(found.releases[at]),
        found.values[at],
      ]);
      const latest = [...new Map(rows.map(([period, , value]) => [period, value]))].filter(
        ([, value]) => !Number.isNaN(value),
      );
      expect({ frequency: found.frequency, periods: latest.length, first: latest[0], last: latest.at(-1) }).toEqual(
        expected,
      );
      expect(rows).toEqual(expect.arrayContaining(releases));
    }
  });

  it.each(['latest', 'vintages'])('reads every row of the %s data', async (folder) => {
    for (const file of readdirSync(sharedPath('data', folder))) {
      const path = sharedPath('data', folder, file);
      const lines = readFileSync(path, 'utf8').trim().split(/\r?\n/).slice(1);
      const rows = folder === 'latest' ? lines.filter((line) => /,.*\d/.test(line)) : lines;
      const { series, leftOut } = await readSeriesFile(path);
      expect(series.map(({ name, frequency }) => [name, frequency])).toEqual([
        [file.replace('.csv', ''), file === 'GDPC1.csv' ? 'quarterly' : 'monthly'],
      ]);
      expect(leftOut).toEqual([]);
      expect([...series[0].values]).toEqual(rows.map((line) => Number.parseFloat(line.split(',').at(-1)!)));
    }
  });
});
