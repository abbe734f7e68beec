import type { Frequency } from '../calendar';

const MONTHS = 'January February March April May June July August September October November December'.split(' ');

export const formatPercent = (share: number): string => `${Math.round(share * 100)}%`;

/** No model is certain, so a probability is never rounded to 0% or 100%. */
export function formatChance(probability: number): string {
  if (probability < 0.01) return 'under 1%';
  return probability > 0.99 ? 'over 99%' : formatPercent(probability);
}

/** A whole number, with commas between the thousands. */
export const formatAmount = (value: number): string => String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ',');

/** A whole number from 1,000 up, and otherwise so many significant digits. */
export function formatNumber(value: number, digits = 4): string {
  return Math.abs(value) >= 1000 ? formatAmount(value) : String(Number(value.toPrecision(digits)));
}

/** The period that starts on the date, with its preposition, such as "in March 2024" or "on 2024-03-04". */
export function describePeriod(first: string, frequency?: Frequency): string {
  const [year, month] = [first.slice(0, 4), Number(first.slice(5, 7))];
  switch (frequency) {
    case 'daily':
      return `on ${first}`;
    case 'weekly':
      return `in the week from ${first}`;
    case 'monthly':
      return `in ${MONTHS[month - 1]} ${year}`;
    case 'quarterly':
      return `in ${year}-Q${Math.ceil(month / 3)}`;
    case 'annual':
      return `in ${year}`;
    case undefined:
      return `in the period from ${first}`;
  }
}
