import { dayOf, formatDay, type Day } from '@leadline/domain';

export const FIRST_DAY = dayOf(1999, 1, 1);
export const LAST_DAY = dayOf(2022, 10, 31);

export interface Table {
  days: Day[];
  columns: Record<string, number[]>;
}

export function daysBetween(first: Day, last: Day): Day[] {
  return Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
}

export function rounded(value: number, decimals: number): number {
  return Math.round(value * 10 ** decimals) / 10 ** decimals;
}

export function toCsv({ days, columns }: Table): string {
  const series = Object.values(columns);
  const rows = days.map((day, row) => `${formatDay(day)},${series.map((values) => values[row]).join(',')}\n`);
  return `date,${Object.keys(columns).join(',')}\n${rows.join('')}`;
}
