import { firstDayOf, lastDayOf, periodIndex, Refusal } from '@leadline/domain';
import { findCell, countUpTo, type Column } from '@leadline/series';
import type { FeatureView } from '../../feature-view';
import { dateOnOrAfter, datesBetween } from '../../schedule';
import type { TargetKind } from '../kind';
import { datesLeadingTo } from '../rows';
import { nextTargetSchema } from './schema';

/** With a lag this long, and longer than two of its periods, a series' next release is about the distant past. */
const LATE_DAYS = 180;

function readTimely(view: FeatureView, feature: string): Column {
  const column = view.column(feature);
  const { lag, frequency } = column;
  if (lag < LATE_DAYS || lag <= lastDayOf(2, frequency) - lastDayOf(0, frequency)) return column;
  throw new Refusal(
    `${feature} is released ${lag} days late, so a next target would forecast a period that long ago. ` +
      `For the period that has just ended, write { type: value, of: ${feature}, ahead: -1 }`,
  );
}

/** The first period of a feature that has not been released yet. */
export const nextTarget: TargetKind<typeof nextTargetSchema> = {
  schema: nextTargetSchema,
  columns: ({ of }) => ({ of }),
  create: ({ of: feature }, { every }) => ({
    universe: () => [undefined],

    outcomes(view) {
      const { periods, values, known, frequency } = readTimely(view, feature);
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
      const { periods, values, frequency } = readTimely(view, feature);
      if (periods.length === 0) throw new Refusal(`the target ${feature} has no value yet`);
      const period = firstDayOf(periods[periods.length - 1] + 1, frequency);
      return {
        days: datesLeadingTo(view.date, every, steps),
        period: frequency === 'daily' ? dateOnOrAfter('day', period) : period,
        last: values[values.length - 1],
      };
    },

    observable: {
      feature,
      reach: 1,
      outcome(column, { period }) {
        const { frequency, periods, values, known } = column;
        // A daily forecast is of the next observation, which a holiday may put off.
        const cell =
          frequency === 'daily' ? countUpTo(periods, period - 1) : findCell(column, periodIndex(period, frequency));
        return cell >= 0 && cell < values.length ? { value: values[cell], released: known[cell] } : undefined;
      },
    },
  }),
};
