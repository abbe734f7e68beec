import type { Day } from '@leadline/domain';
import { dateOnOrBefore } from '../schedule';
import type { Every } from '../schema-parts';

/** Cells that arrived together make one row, at the last of them: nobody could have acted in between. */
export function lastOfEachDay(known: Int32Array): Int32Array {
  return Int32Array.from(known.keys()).filter((cell) => known[cell] !== known[cell + 1]);
}

/** The latest `steps` row days, with the decision date in place of the last. */
export function daysLeadingTo(date: Day, known: Int32Array, steps: number): Day[] {
  const days = [date];
  for (let cell = known.length - 2; cell >= 0 && days.length < steps; cell--) {
    if (known[cell] !== known[cell + 1]) days.push(known[cell]);
  }
  return days.reverse();
}

/** The latest `steps` scheduled dates, ending with the decision date. */
export function datesLeadingTo(date: Day, every: Every, steps: number): Day[] {
  const days = [date];
  while (days.length < steps) days.unshift(dateOnOrBefore(every, days[0] - 1));
  return days;
}
