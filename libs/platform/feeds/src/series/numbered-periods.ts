import type { Frequency } from '@leadline/domain';
import { periodOfYear, type NumberedPeriod, type WrittenDate } from '../cells/dates';
import type { Remedy } from '../remedies';

export type RefuseDate = (id: number, problem: string, remedies?: Remedy[]) => never;

export interface KnownFrequency {
  stated?: Frequency;
  stored?: Frequency;
}

type Unit = 'monthly' | 'quarterly';

const isUnit = (frequency?: string): frequency is Unit => frequency === 'monthly' || frequency === 'quarterly';

const QUARTERS_OR_MONTHS: Remedy[] = [
  { settings: { frequency: 'quarterly' }, meaning: 'for quarters' },
  { settings: { frequency: 'monthly' }, meaning: 'for months' },
];

/** Whether the numbers start again after the fourth, as quarters do. */
function restartsAfterFour(periods: NumberedPeriod[]): boolean {
  const written = new Set(periods.map(({ year, digits }) => `${year} ${Number(digits)}`));
  return periods.some(({ year, digits }) => Number(digits) === 4 && written.has(`${year + 1} 1`));
}

/** Undefined where the column could hold either. */
function chooseUnit(periods: NumberedPeriod[], { stated, stored }: KnownFrequency): Unit | undefined {
  const numbers = new Set(periods.map(({ digits }) => Number(digits)));
  if ([...numbers].some((number) => number > 4)) return 'monthly';
  const restarts = restartsAfterFour(periods);
  if (periods.every(({ style }) => style === 'month')) {
    // 2020-03 is the standard spelling of a month, so only a full cycle of four puts that in doubt.
    return restarts && numbers.size === 4 ? [stated, stored].find(isUnit) : 'monthly';
  }
  return [stated, restarts ? 'quarterly' : stored].find(isUnit);
}

/** A spreadsheet drops the zero of 1871.10, so 1871.1 is October beside 1871.09 and January beside 1871.2. */
function monthOfPointOne(periods: NumberedPeriod[]): number | undefined {
  const digits = periods.map((period) => period.digits);
  if (digits.some((text) => /^(?:[2-9]|10)$/.test(text))) return 1;
  return digits.some((text) => text.length === 2) ? 10 : undefined;
}

/** Decides from the whole column whether the likes of 1960:04 and 1871.1 are months or quarters. */
export function settleNumberedPeriods(
  dates: WrittenDate[],
  frequency: KnownFrequency,
  refuse: RefuseDate,
): WrittenDate[] {
  const periods = dates.flatMap(({ numbered }) => numbered ?? []);
  if (periods.length === 0) return dates;
  const first = dates.findIndex(({ numbered }) => numbered);
  const decimals = periods.filter(({ style }) => style === 'decimal');
  if (decimals.length > 0 && dates.some(({ bare, precision }) => bare && precision === 'annual'))
    refuse(first, 'is a fraction of a year, which is not read. Write the month or the quarter');
  const unit =
    chooseUnit(periods, frequency) ??
    refuse(first, 'is ambiguous: no date shows whether it is a month or a quarter', QUARTERS_OR_MONTHS);
  const pointOne = unit === 'monthly' ? monthOfPointOne(decimals) : 1;
  return dates.map((date, id) => {
    if (!date.numbered) return date;
    const { year, digits, style } = date.numbered;
    const number =
      style === 'decimal' && digits === '1'
        ? (pointOne ?? refuse(id, `is ambiguous: write ${year}-01 for January or ${year}-10 for October`))
        : Number(digits);
    return { ...date, ...periodOfYear(year, number, unit) };
  });
}
