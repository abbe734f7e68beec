import { parseDay } from '@leadline/domain';

export type Cell = string | number | boolean | null | undefined;

export const NOTHING = '–';

const withDigits = (digits: number): Intl.NumberFormat =>
  new Intl.NumberFormat('en-US', { minimumFractionDigits: digits, maximumFractionDigits: digits });
const [whole, hundredths, thousandths] = [0, 2, 3].map(withDigits);
const small = new Intl.NumberFormat('en-US', {
  minimumFractionDigits: 3,
  maximumFractionDigits: 5,
  signDisplay: 'negative',
});
const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 4 });
const unrounded = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 10 });

/** Four significant digits or so. */
export function figure(cell: Cell): string {
  if (cell === null || cell === undefined) return NOTHING;
  if (typeof cell === 'boolean') return cell ? 'yes' : 'no';
  if (typeof cell === 'string') return cell;
  const size = Math.abs(cell);
  if (size >= 1e8) return compact.format(cell);
  if (Number.isInteger(cell) || size >= 1000) return whole.format(cell);
  if (size < 0.01) return small.format(cell);
  return (size >= 10 ? hundredths : thousandths).format(cell);
}

export const exact = (value: number): string => unrounded.format(value);

export const signed = (value: number): string => `${value > 0 ? '+' : ''}${figure(value)}`;

export function percent(cell: Cell, digits = 1): string {
  return typeof cell === 'number' ? `${(cell * 100).toFixed(digits)}%` : NOTHING;
}

export const count = (amount: number, noun: string): string => `${figure(amount)} ${noun}${amount === 1 ? '' : 's'}`;

/** Such as "in 3 days" or "12 days ago". */
export function relativeDay(date: string, today: string): string {
  const days = parseDay(date) - parseDay(today);
  if (days === 0) return 'today';
  return days > 0 ? `in ${count(days, 'day')}` : `${count(-days, 'day')} ago`;
}

export const instant = (iso: string): string => `${iso.slice(0, 10)} ${iso.slice(11, 19)} UTC`;

/** A command line that a shell reads as written, whatever a strategy is named. */
export function commandLine(...words: string[]): string {
  const quote = (word: string): string => (/^[\w.:=/-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);
  return ['leadline', ...words.map(quote)].join(' ');
}

const NAMES_SHOWN = 6;

export function listSome(names: string[]): string {
  const more = names.length - NAMES_SHOWN;
  return `${names.slice(0, NAMES_SHOWN).join(', ')}${more > 0 ? ` and ${more} more` : ''}`;
}
