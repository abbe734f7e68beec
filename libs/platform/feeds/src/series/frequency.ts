import { instantOf, periodIndex, type Day, type Frequency } from '@leadline/domain';

/** The days between neighbouring observations that each frequency allows. */
const GAPS: [Frequency, number, number][] = [
  ['weekly', 6, 8],
  ['monthly', 25, 36],
  ['quarterly', 84, 98],
  ['annual', 355, 376],
];

function greatestDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestDivisor(b, a % b);
}

function monthEdge(day: Day): 'start' | 'end' | undefined {
  if (instantOf(day).getUTCDate() === 1) return 'start';
  return instantOf(day + 1).getUTCDate() === 1 ? 'end' : undefined;
}

/** `days` are at least two, distinct and ascending. Irregular days are daily observations with gaps. */
export function inferFrequency(days: ArrayLike<Day>): Frequency {
  const gaps = Array.from({ length: days.length - 1 }, (_, at) => days[at + 1] - days[at]);
  const share = (least: number, most: number): number =>
    gaps.filter((gap) => gap >= least && gap <= most).length / gaps.length;
  if (share(1, 4) >= 0.1) return 'daily';
  const edge = monthEdge(days[0]);
  if (edge && gaps.every((_, at) => monthEdge(days[at + 1]) === edge)) {
    const months = Array.from(days, (day) => periodIndex(day, 'monthly'));
    const step = months.reduce((divisor, month) => greatestDivisor(month - months[0], divisor), 0);
    return step % 12 === 0 ? 'annual' : step % 3 === 0 ? 'quarterly' : 'monthly';
  }
  const regular = GAPS.find(([, least, most]) => share(least, most) >= 0.5)?.[0];
  return regular ?? (gaps.every((gap) => gap % 7 === 0) ? 'weekly' : 'daily');
}

/** Whether the days fill most of the periods that they span, as a real series does and a misread one does not. */
export function isRegular(days: Day[]): boolean {
  if (days.length < 2) return false;
  const frequency = inferFrequency(days);
  const span = periodIndex(days[days.length - 1], frequency) - periodIndex(days[0], frequency) + 1;
  if (days.length / span < (frequency === 'daily' ? 0.5 : 0.75)) return false;
  if (frequency === 'daily' || frequency === 'weekly') return true;
  const dates = days.map((day) => instantOf(day).getUTCDate());
  return days.length >= 8 || dates.every((date) => date === dates[0]);
}
