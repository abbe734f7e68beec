import { readFile } from 'node:fs/promises';
import { parseDay, periodStart, type Frequency, type ReadSettings, type SourceSeries } from '@leadline/domain';

export interface Reading {
  series: SourceSeries[];
}

export async function readSeriesFile(path: string, settings: ReadSettings = {}): Promise<Reading> {
  return readSeriesBytes(await readFile(path), path, settings);
}

export function readSeriesBytes(bytes: Uint8Array, _name: string, settings: ReadSettings = {}): Promise<Reading> {
  const lines = new TextDecoder().decode(bytes).trim().split(/\r?\n/);
  const [header, ...rows] = lines.map((line) => line.split(','));
  const build = (name: string, cells: string[][]): SourceSeries => {
    const days = [...new Set(cells.map(([date]) => parseDay(date)))].sort((a, b) => a - b);
    const gap = days.slice(1).reduce((least, day, index) => Math.min(least, day - days[index]), Infinity);
    const inferred: Frequency =
      gap < 7 ? 'daily' : gap < 28 ? 'weekly' : gap < 89 ? 'monthly' : gap < 365 ? 'quarterly' : 'annual';
    const frequency = settings.frequency ?? inferred;
    return {
      name,
      frequency,
      periods: Int32Array.from(cells, ([date]) => periodStart(parseDay(date), frequency)),
      values: Float64Array.from(cells, ([, value]) => Number.parseFloat(value)),
      ...(cells[0].length > 2 && { releases: Int32Array.from(cells, (row) => parseDay(row[2])) }),
    };
  };
  const series = header.includes('realtime_start')
    ? [...new Set(rows.map(([name]) => name))].map((name) =>
        build(
          name,
          rows.filter((row) => row[0] === name).map((row) => [row[1], row[3], row[2]]),
        ),
      )
    : header.slice(1).map((name, index) =>
        build(
          name,
          rows.map((row) => [row[0], row[index + 1]]).filter(([, value]) => /\d/.test(value)),
        ),
      );
  return Promise.resolve({ series });
}
