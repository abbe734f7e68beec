import { formatDay, type SourceSeries } from '@leadline/domain';
import { readSeriesBytes, type ReadOptions } from './read-series';

/** `name frequency: period[@release]=value ...`, one text for each series. */
export function spell(series: SourceSeries[]) {
  return series.map(({ name, frequency, periods, releases, values }) => {
    const rows = Array.from(
      periods,
      (period, at) => `${formatDay(period)}${releases ? `@${formatDay(releases[at])}` : ''}=${values[at]}`,
    );
    return `${name} ${frequency}: ${rows.join(' ')}`;
  });
}

export async function read(content: string | Uint8Array, settings: ReadOptions = {}, name = 'file.csv') {
  return spell((await readSeriesBytes(Buffer.from(content), name, settings)).series);
}
