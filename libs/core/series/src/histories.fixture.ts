import {
  firstDayOf,
  formatDay,
  parseDay,
  type Checks,
  type Frequency,
  type SeriesInfo,
  type SourceSeries,
} from '@leadline/domain';
import type { Column } from './column';
import { withLoad, type History } from './history';
import { planLoad } from './load-plan';

export type Row = [period: string, value: number, releasedOn?: string];

export function source(frequency: Frequency, rows: Row[], name = 'X'): SourceSeries {
  return {
    name,
    frequency,
    periods: Int32Array.from(rows, ([period]) => parseDay(period)),
    values: Float64Array.from(rows, ([, value]) => value),
    releases: rows[0][2] === undefined ? undefined : Int32Array.from(rows, ([, , release]) => parseDay(release!)),
  };
}

export const months = (from: string, values: number[]): Row[] =>
  values.map((value, at) => [
    formatDay(firstDayOf(Number(from.slice(0, 4)) * 12 + Number(from.slice(5, 7)) - 1 + at, 'monthly')),
    value,
  ]);

/** What the store does with a load, in memory. */
export function load(
  stored: History | undefined,
  incoming: SourceSeries,
  {
    today = '2030-01-01',
    restate = false,
    checks = {},
    ...settings
  }: Partial<SeriesInfo> & { today?: string; restate?: boolean; checks?: Checks } = {},
) {
  const info = {
    feed: 'test',
    lag: 10,
    staleAfter: 100,
    simulated: false,
    ...stored,
    name: incoming.name,
    frequency: incoming.frequency,
    ...settings,
  };
  const plan = planLoad(stored, incoming, { lag: info.lag, today: parseDay(today), restate, checks });
  const history: History = { ...info, ...withLoad(stored, plan) };
  return { plan, history };
}

export const cellsOf = ({ periods, values, frequency }: Column) =>
  Array.from(periods, (period, cell) => [formatDay(firstDayOf(period, frequency)), values[cell]]);
