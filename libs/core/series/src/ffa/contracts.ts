import { firstDayOf, formatDay, lastDayOf, periodIndex, type Day } from '@leadline/domain';
import { isIndexDay } from './index-days';

/** The length of a contract. Its periods are numbered as `periodIndex` numbers them. */
export type Tenor = 'monthly' | 'quarterly' | 'annual';

/** A place on the curve, such as the next quarter. Which period that is changes at each roll. */
export interface Contract {
  tenor: Tenor;
  /** 0 is the period that is running. */
  ahead: number;
}

export const CONTRACT_PATTERN = /^(month|quarter|year)\+(\d{1,2})$/;
export const TENOR_WORDS = { monthly: 'month', quarterly: 'quarter', annual: 'year' } as const;

/** Reads text that matches `CONTRACT_PATTERN`. */
export function parseContract(text: string): Contract {
  const [word, ahead] = text.split('+');
  return { tenor: word === 'month' ? 'monthly' : word === 'quarter' ? 'quarterly' : 'annual', ahead: Number(ahead) };
}

/** The day on which the period's contract settles, and on which that tenor's quotes roll. */
export function lastIndexDay(period: number, tenor: Tenor): Day {
  let day = lastDayOf(period, tenor);
  while (!isIndexDay(day)) day--;
  return day;
}

/** The period that a quote of this day prices. On a period's last index day, the quotes have already rolled. */
export function quotedPeriod(day: Day, { tenor, ahead }: Contract): number {
  const period = periodIndex(day, tenor);
  return period + ahead + (day < lastIndexDay(period, tenor) ? 0 : 1);
}

/** `quotedPeriod` for each of some ascending days. It asks the calendar only once a period. */
export function quotedPeriods(days: Int32Array, contract: Contract): Int32Array {
  let [period, rollsOn] = [0, -Infinity];
  return days.map((day) => {
    if (day >= rollsOn) {
      period = quotedPeriod(day, contract);
      rollsOn = rollDay(period, contract);
    }
    return period;
  });
}

/** The day on which the period leaves this place on the curve. */
export function rollDay(period: number, { tenor, ahead }: Contract): Day {
  return lastIndexDay(period - ahead, tenor);
}

/** The calendar days that the contract covers. Prices are for one of them. */
export function contractDays(period: number, tenor: Tenor): number {
  return firstDayOf(period + 1, tenor) - firstDayOf(period, tenor);
}

/** Such as `2008-10`, `2008-Q4` or `2008`. */
export function contractLabel(period: number, tenor: Tenor): string {
  const start = formatDay(firstDayOf(period, tenor));
  if (tenor === 'monthly') return start.slice(0, 7);
  return start.slice(0, 4) + (tenor === 'quarterly' ? `-Q${(period % 4) + 1}` : '');
}
