import { firstDayOf, lastDayOf, periodIndex, type Day } from '@leadline/domain';
import { countUpTo, type Column } from '../column';
import { contractDays, lastIndexDay, type Tenor } from './contracts';

export interface Settlement {
  /** The sum over the contract's months of the mean index times the month's days. */
  value: number;
  /** The same for one day of the contract, which is how it is quoted. */
  price: number;
  released: Day;
}

/** By period: the contracts whose last index day has been published, and which have an index in each month. */
export function computeSettlements({ periods, values, known }: Column, tenor: Tenor): Map<number, Settlement> {
  const settlements = new Map<number, Settlement>();
  const lastDay = periods.at(-1) ?? -Infinity;
  for (let period = periodIndex(periods.at(0) ?? 0, tenor); lastIndexDay(period, tenor) <= lastDay; period++) {
    const settlesOn = lastIndexDay(period, tenor);
    const [firstMonth, lastMonth] = [firstDayOf(period, tenor), settlesOn].map((day) => periodIndex(day, 'monthly'));
    let value = 0;
    for (let month = firstMonth; month <= lastMonth; month++) {
      const rates = values.subarray(
        countUpTo(periods, firstDayOf(month, 'monthly') - 1),
        countUpTo(periods, Math.min(lastDayOf(month, 'monthly'), settlesOn)),
      );
      value += (rates.reduce((sum, rate) => sum + rate, 0) / rates.length) * contractDays(month, 'monthly');
    }
    const released = known[countUpTo(periods, settlesOn - 1)];
    if (!Number.isNaN(value)) settlements.set(period, { value, price: value / contractDays(period, tenor), released });
  }
  return settlements;
}
