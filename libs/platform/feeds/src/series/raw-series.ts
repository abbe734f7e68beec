import { formatDay, periodStart, type Day, type Frequency, type SourceSeries } from '@leadline/domain';
import { SettingNeeded, type Remedy } from '../remedies';
import { inferFrequency } from './frequency';

/** One series' rows as the table gave them: in any order, with repeats. */
export interface RawSeries {
  name: string;
  days: Int32Array;
  values: Float64Array;
  releases?: Int32Array;
  /** Says where the rows with these days are, for a refusal. */
  locate?: (days: Day[]) => string;
  /** Settings that might tell apart two rows of one day. */
  remedies?: Remedy[];
}

export function distinctDays(days: Int32Array): Int32Array {
  if (days.every((day, at) => at === 0 || day > days[at - 1])) return days;
  return days.toSorted().filter((day, at, sorted) => at === 0 || day !== sorted[at - 1]);
}

/** Remembers its last answers, since the series of one table mostly share their dates. */
export class Calendar {
  private readonly starts = new Map<Frequency, Map<Day, Day>>();
  private last?: { days: Int32Array; frequency: Frequency };

  inferFrequency(days: Int32Array): Frequency {
    const { last } = this;
    if (last?.days.length === days.length && days.every((day, at) => day === last.days[at])) return last.frequency;
    this.last = { days, frequency: inferFrequency(days) };
    return this.last.frequency;
  }

  periodsOf(days: Int32Array, frequency: Frequency): Int32Array {
    if (frequency === 'daily') return days;
    const starts = this.starts.get(frequency) ?? new Map<Day, Day>();
    this.starts.set(frequency, starts);
    return days.map((day) => starts.get(day) ?? starts.set(day, periodStart(day, frequency)).get(day) ?? day);
  }
}

function refuseConflict(raw: RawSeries, frequency: Frequency, first: number, second: number): never {
  const { name, days, values, releases } = raw;
  const where = raw.locate?.([days[first], days[second]]) ?? '';
  const both = `${values[first]} and ${values[second]}`;
  if (days[first] !== days[second]) {
    throw new SettingNeeded(
      `${where}"${name}" is ${frequency}, but ${formatDay(days[first])} and ${formatDay(days[second])} fall in one period, ` +
        `with the values ${both}`,
      [{ settings: { frequency: 'daily' }, meaning: 'if both belong' }],
    );
  }
  const released = releases ? `, released on ${formatDay(releases[first])}` : '';
  throw new SettingNeeded(
    `${where}"${name}" has two values for ${formatDay(days[first])}, ${both}${released}`,
    raw.remedies ?? [],
  );
}

/** Sorts the rows, drops exact repeats and unchanged vintages, and refuses two values for one period. */
export function tidySeries(raw: RawSeries, frequency: Frequency, calendar: Calendar): SourceSeries {
  const { name, values, releases } = raw;
  const periods = calendar.periodsOf(raw.days, frequency);
  if (!releases && periods.every((period, at) => at === 0 || period > periods[at - 1])) {
    return { name, frequency, periods, values };
  }
  const compare = (a: number, b: number): number =>
    periods[a] - periods[b] || (releases ? releases[a] - releases[b] : 0);
  const order = Array.from(periods, (_, at) => at).sort(compare);
  const kept: number[] = [];
  order.forEach((at, rank) => {
    const before = order[rank - 1];
    const samePeriod = rank > 0 && periods[before] === periods[at];
    if (samePeriod && Object.is(values[before] + 0, values[at] + 0)) return;
    if (samePeriod && compare(before, at) === 0) refuseConflict(raw, frequency, before, at);
    if (samePeriod || !Number.isNaN(values[at])) kept.push(at);
  });
  return {
    name,
    frequency,
    periods: Int32Array.from(kept, (at) => periods[at]),
    values: Float64Array.from(kept, (at) => values[at]),
    ...(releases && { releases: Int32Array.from(kept, (at) => releases[at]) }),
  };
}
