import { firstDayOf, lastDayOf, periodIndex, Refusal, type Day } from '@leadline/domain';
import { mean } from '@leadline/evaluation';
import { countUpTo, lastIndexDay, quotedQuarter, type Column, type Quarter } from '@leadline/series';
import type { TargetKind } from '../kind';
import { daysLeadingTo, lastOfEachDay } from '../rows';
import { settlementTargetSchema } from './schema';

export interface Settlement {
  /** The sum over the three months of mean spot times days. */
  value: number;
  released: Day;
}

export function daysOfQuarter(quarter: Quarter): number {
  return lastDayOf(quarter, 'quarterly') - lastDayOf(quarter - 1, 'quarterly');
}

/** The quarters whose last index day has been published, and which have an index in each month. */
export function settlementsOf({ periods, values, known }: Column): Map<Quarter, Settlement> {
  const settlements = new Map<Quarter, Settlement>();
  const lastDay = periods.at(-1) ?? -Infinity;
  for (let quarter = periodIndex(periods.at(0) ?? 0, 'quarterly'); lastIndexDay(quarter) <= lastDay; quarter++) {
    const settlesOn = lastIndexDay(quarter);
    let value = 0;
    for (let month = quarter * 3; month < quarter * 3 + 3; month++) {
      const [first, last] = [firstDayOf(month, 'monthly'), lastDayOf(month, 'monthly')];
      value +=
        mean(values.subarray(countUpTo(periods, first - 1), countUpTo(periods, Math.min(last, settlesOn)))) *
        (last - first + 1);
    }
    if (!Number.isNaN(value)) settlements.set(quarter, { value, released: known[countUpTo(periods, settlesOn - 1)] });
  }
  return settlements;
}

/** The profit of selling one lot at the price and holding it to settlement; NaN before that. */
export function shortProfit(price: number, quarter: Quarter, settlements: ReadonlyMap<Quarter, Settlement>): number {
  return price * daysOfQuarter(quarter) - (settlements.get(quarter)?.value ?? NaN);
}

/** The profit of a short in the next-quarter contract. */
export const settlementTarget: TargetKind<typeof settlementTargetSchema> = {
  schema: settlementTargetSchema,
  columns: ({ price, spot }) => ({ price, spot }),
  create: ({ price, spot }) => ({
    universe: () => [undefined],

    outcomes(view) {
      const [quotes, index] = [view.column(price), view.column(spot)];
      if (quotes.frequency !== 'daily' || index.frequency !== 'daily')
        throw new Refusal(`${price} and ${spot} must be daily series`);
      const settlements = settlementsOf(index);
      const cells = lastOfEachDay(quotes.known);
      const quarters = cells.map((cell) => quotedQuarter(quotes.periods[cell]));
      return {
        days: cells.map((cell) => quotes.known[cell]),
        values: [Float64Array.from(cells, (cell, row) => shortProfit(quotes.values[cell], quarters[row], settlements))],
        released: quarters.map((quarter) => settlements.get(quarter)?.released ?? 0),
      };
    },

    question(view, _, steps) {
      const { periods, values, known } = view.column(price);
      const last = periods.length - 1;
      return {
        period: firstDayOf(quotedQuarter(periods[last]), 'quarterly'),
        price: values[last],
        days: daysLeadingTo(view.date, known, steps),
      };
    },
  }),
};
