import type { Day } from '@leadline/domain';
import type { History } from '@leadline/series';
import { dateOnOrBefore } from '../schedule';
import type { Decide } from '../schema-parts';
import { lastPassedDay, localTime } from '../timing/cutoff';

type Cutoff = Pick<Decide, 'cutoff' | 'timeZone'>;

const MILLISECONDS_PER_DAY = 86_400_000;

function millisecondsInto(day: Day, time: string): number {
  return day * MILLISECONDS_PER_DAY + Date.parse(`1970-01-01T${time}Z`);
}

function cutoffInstant({ cutoff = '24:00', timeZone }: Cutoff, day: Day): number {
  const onClocks = millisecondsInto(day, cutoff);
  const correct = (instant: number): number => {
    const shown = localTime(timeZone, instant);
    return instant + onClocks - millisecondsInto(shown.day, shown.time);
  };
  // The second pass allows for a change of the clocks between the guess and the answer.
  return correct(correct(onClocks));
}

/** The first day on which a reader may use what another strategy decided on a day: the first whose cutoff is no earlier. */
function firstDayToRead(source: Cutoff, reader: Cutoff, day: Day): Day {
  if (source.cutoff === reader.cutoff && source.timeZone === reader.timeZone) return day;
  return Math.max(day, lastPassedDay(reader, cutoffInstant(source, day) - 1000) + 1);
}

/** The last decision date of a strategy that a reader's decision on the day can use. */
export function lastDateRead(source: Decide, reader: Cutoff, day: Day): Day {
  let date = dateOnOrBefore(source.every, day);
  while (firstDayToRead(source, reader, date) > day) date = dateOnOrBefore(source.every, date - 1);
  return date;
}

/** One of a strategy's series, with each row released when the reader could first use it. */
export function dateForReader(history: History, source: Cutoff, reader: Cutoff): History {
  const releases = history.releases.map((day) => firstDayToRead(source, reader, day));
  return { ...history, releases, lag: Number(releases.some((day, row) => day > history.releases[row])) };
}
