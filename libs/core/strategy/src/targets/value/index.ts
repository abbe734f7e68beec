import { firstDayOf, periodIndex, Refusal, weekdayOf, type Day } from '@leadline/domain';
import { mean } from '@leadline/evaluation';
import { findCell, cellOn, countUpTo, type Column } from '@leadline/series';
import { datesBetween } from '../../schedule';
import type { Observable, TargetHandler, TargetKind } from '../kind';
import { datesLeadingTo } from '../rows';
import { valueTargetSchema, type ValueTarget } from './schema';

const SUMMARIES: Record<NonNullable<ValueTarget['take']>, (values: Float64Array) => number> = {
  mean,
  sum: (values) => values.reduce((sum, value) => sum + value),
  min: (values) => Math.min(...values),
  max: (values) => Math.max(...values),
};

const CHANGES: Record<ValueTarget['learn'], TargetHandler['change']> = {
  level: undefined,
  change: { fromLevel: (level, last) => level - last, toLevel: (change, last) => last + change },
  logChange: {
    fromLevel: (level, last) => (level > 0 && last > 0 ? Math.log(level / last) : NaN),
    toLevel: (change, last) => last * Math.exp(change),
  },
};

/** The latest observations, from which a daily series' days of the week are judged. */
const RECENT_OBSERVATIONS = 14;

/** The cell of the last period that a decision on the date forecasts, or -1 while the column does not hold it. */
function findEndCell(column: Column, date: Day, ahead: number): number {
  const { frequency, periods } = column;
  if (frequency !== 'daily') return findCell(column, periodIndex(date, frequency) + ahead);
  // Observations can be counted from a date only once those up to it have all come.
  if (periods.length === 0 || periods[periods.length - 1] < date) return -1;
  const cell = countUpTo(periods, date) - 1 + ahead;
  return cell < periods.length ? Math.max(cell, -1) : -1;
}

function findOutcome(column: Column, date: Day, target: ValueTarget): ReturnType<Observable['outcome']> {
  const { ahead, over = 1, take = 'mean' } = target;
  const { frequency, periods, values, known } = column;
  const end = findEndCell(column, date, ahead);
  const first = end - over + 1;
  if (end < 0 || first < 0 || (frequency !== 'daily' && periods[end] - periods[first] >= over)) return undefined;
  return { value: over === 1 ? values[end] : SUMMARIES[take](values.subarray(first, end + 1)), released: known[end] };
}

/** The day on which a daily series' observation is expected. Holidays are not known in advance, and may put it off. */
function expectedDay({ periods }: Column, date: Day, ahead: number): Day {
  const hasWeekends = periods.subarray(-RECENT_OBSERVATIONS).some((day) => weekdayOf(day) > 5);
  const isOpen = (day: Day): boolean => hasWeekends || weekdayOf(day) <= 5;
  let day = date;
  while (!isOpen(day)) day--;
  for (let left = Math.abs(ahead); left > 0; left -= Number(isOpen(day))) day += Math.sign(ahead);
  return day;
}

/** A feature's value a fixed number of periods from the decision date. */
export const valueTarget: TargetKind<typeof valueTargetSchema> = {
  schema: valueTargetSchema,
  columns: ({ of }) => ({ of }),
  create(target, { every }) {
    const { of: feature, ahead, over = 1, learn } = target;
    const change = CHANGES[learn];
    return {
      universe: () => [undefined],

      outcomes(view) {
        const column = view.column(feature);
        const { frequency, periods, known } = column;
        const scheduled = known.length === 0 ? [] : datesBetween(every, firstDayOf(periods[0], frequency), view.date);
        // On a holiday, a daily question is the one of the day before, and would count twice.
        const isNew = (day: Day, at: number): boolean =>
          frequency !== 'daily' || at === 0 || countUpTo(periods, day) > countUpTo(periods, scheduled[at - 1]);
        const days = Int32Array.from(scheduled.filter(isNew));
        const [values, released] = [new Float64Array(days.length).fill(NaN), new Int32Array(days.length)];
        days.forEach((day, row) => {
          const outcome = findOutcome(column, day, target);
          if (!outcome || outcome.released <= day) return;
          values[row] = change?.fromLevel(outcome.value, column.values[cellOn(column, day)] ?? NaN) ?? outcome.value;
          released[row] = outcome.released;
        });
        return { days, values: [values], released };
      },

      question(view, _, steps) {
        const column = view.column(feature);
        const { frequency, periods } = column;
        const last = column.values[cellOn(column, view.date)] ?? NaN;
        if (periods.length === 0 || (change && Number.isNaN(last)))
          throw new Refusal(`the target ${feature} has no recent value`);
        if (learn === 'logChange' && last <= 0)
          throw new Refusal(`${feature} is ${last}, and logChange needs values above zero. Write learn: change`);
        const index =
          frequency === 'daily' ? expectedDay(column, view.date, ahead) : periodIndex(view.date, frequency) + ahead;
        const period = firstDayOf(index, frequency);
        if (index <= periods[periods.length - 1]) {
          throw new Refusal(
            `with ahead: ${ahead}, the period of ${feature} to forecast is already released by the decision date. ` +
              `Raise ahead, or write { type: next, of: ${feature} } for the first one that is not`,
          );
        }
        return { days: datesLeadingTo(view.date, every, steps), period, last };
      },

      change,
      observable: {
        feature,
        reach: Math.max(ahead, over, 1),
        outcome: (column, { date }) => findOutcome(column, date, target),
      },
    };
  },
};
