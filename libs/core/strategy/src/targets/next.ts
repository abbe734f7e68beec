import { firstDayOf, Refusal } from '@leadline/domain';
import { countUpTo } from '@leadline/series';
import { dateOnOrAfter, dateOnOrBefore, datesBetween } from '../schedule';
import type { Strategy } from '../schema';
import type { TargetKind } from './target';

/** The first period of a 0/1 feature that has not been released yet. */
export function nextTarget(feature: string, every: Strategy['decide']['every']): TargetKind {
  return {
    universe: () => [undefined],

    outcomes(view) {
      const { periods, values, known, frequency } = view.column(feature);
      if (values.some((value) => value !== 0 && value !== 1)) {
        throw new Refusal(`the target ${feature} must be 0 or 1. Write it as a comparison, such as growth <= 0`);
      }
      const days = Int32Array.from(known.length === 0 ? [] : datesBetween(every, known[0], view.date));
      const next = days.map((day) => countUpTo(known, day));
      const follows = (cell: number): boolean =>
        cell < values.length && (frequency === 'daily' || periods[cell] === periods[cell - 1] + 1);
      return {
        days,
        values: [Float64Array.from(next, (cell) => (follows(cell) ? values[cell] : NaN))],
        released: next.map((cell) => known[cell]),
      };
    },

    question(view, _, steps) {
      const { periods, frequency } = view.column(feature);
      const period = firstDayOf(periods[periods.length - 1] + 1, frequency);
      const days = [view.date];
      while (days.length < steps) days.unshift(dateOnOrBefore(every, days[0] - 1));
      return { days, period: frequency === 'daily' ? dateOnOrAfter('day', period) : period };
    },
  };
}
