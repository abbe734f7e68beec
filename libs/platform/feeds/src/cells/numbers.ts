import { cellText, type Cell } from './cell';

export type DecimalMark = 'point' | 'comma';

export interface WrittenNumber {
  value: number;
  /** The decimal mark that this cell proves its column to use. */
  proves?: DecimalMark;
  /** Set for the like of 1.234 or 1,234, whose `value` takes that mark as the decimal one. */
  doubtful?: DecimalMark;
}

const MISSING =
  /^(?:|\.+|\.(?: \.)+|…+|[-–—]+|[:?x*]|\\n|<na>|\(?(?:n[./]?[ad]\.?|nan|nat|null|nil|none|missing|nc|n\.?m\.?|[dsx])\)?|not available|no data|#n\/a.*|#(?:na|nv|div\/0!|num!|value!|null!)|: [a-z]{1,2})$/i;
const SIGNED =
  /^(?<open>\()? ?(?<sign>[-+])? ?(?:[a-z]{0,2}\p{Sc}|usd|eur|gbp|chf|jpy|cny|nok)? ?(?<innerSign>[-(])?(?<digits>[\d.,](?:[\d.,' ]*[\d.])?)(?:e(?<exponent>[-+]?\d{1,3}))? ?(?<suffix>%|k|m|mn|b|bn|\p{Sc}|usd|eur|gbp|chf|jpy|cny|nok)?(?<close>\)|-)?(?<percent>%)?$/u;
const FOOTNOTE = /(?<=[\d)%])(?: ?[*†]+| ?\([a-z]\)| ?\[\w\]| [per]|[pr])$/;
/** Statistical offices put these after a space. There, b is a break in the series and not a billion. */
const STATUS_FLAGS = / [bcdefprsu]{1,3}$/;
const POWERS: Partial<Record<string, number>> = { k: 3, m: 6, mn: 6, b: 9, bn: 9 };

const STYLES: [RegExp, DecimalMark | undefined][] = [
  [/^(?:\d+|\d{1,3}(?:[' ]\d{3})+)$/, undefined],
  [/^(?:\d*|\d{1,3}(?:[' ]\d{3})+)\.\d*$|^[1-9]\d{0,2}(?:(?:,\d\d)*,\d{3}|(?:,\d{3})+)(?:\.\d*)?$/, 'point'],
  [/^(?:\d*|\d{1,3}(?:[' ]\d{3})+),\d+$|^[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?$/, 'comma'],
];

export function isMissing(cell: Cell | undefined): boolean {
  return typeof cell !== 'number' && MISSING.test(cellText(cell));
}

function readDigits(digits: string, power: number): WrittenNumber | undefined {
  const scaled = (plain: string): number => Number(`${plain}e${power}`);
  if (/^[1-9]\d{0,2}[.,]\d{3}$/.test(digits)) {
    return { value: scaled(digits.replace(',', '.')), doubtful: digits.includes(',') ? 'comma' : 'point' };
  }
  const style = STYLES.find(([pattern]) => pattern.test(digits));
  if (!style) return undefined;
  const plain = style[1] === 'comma' ? digits.replace(/[.' ]/g, '').replace(',', '.') : digits.replace(/[,' ]/g, '');
  return { value: scaled(plain), proves: style[1] };
}

function readDecorated(text: string, percentAsFraction: boolean): WrittenNumber | undefined {
  const tidy = text
    .replace(/[\uff01-\uff5e]/g, (wide) => wide.normalize('NFKC'))
    .trim()
    .replace(STATUS_FLAGS, '')
    .toLowerCase()
    .replace(/^'|^="|"$|[\u200b-\u200f\ufeff]/g, '')
    .replace(/\s+/g, ' ')
    .replace(/[\u2010-\u2013\u2212]/g, '-')
    .replaceAll('’', "'")
    .replace(FOOTNOTE, '');
  const parts: Partial<Record<string, string>> | undefined = SIGNED.exec(tidy)?.groups;
  if (!parts) return undefined;
  const { open, sign, innerSign, digits = '', exponent = '0', suffix = '', close, percent } = parts;
  const opens = open !== undefined || innerSign === '(';
  const signs = [open, sign, innerSign, close === '-' ? close : undefined].filter((mark) => mark !== undefined);
  if (opens !== (close === ')') || signs.length > 1) return undefined;
  const isPercent = suffix === '%' || percent !== undefined;
  const number = readDigits(
    digits,
    Number(exponent) + (POWERS[suffix] ?? 0) - (isPercent && percentAsFraction ? 2 : 0),
  );
  if (!number || !Number.isFinite(number.value)) return undefined;
  if (parts.exponent !== undefined && number.doubtful) [number.proves, number.doubtful] = [number.doubtful, undefined];
  if (signs.length === 1 && sign !== '+') number.value = 0 - number.value;
  return number;
}

/** Undefined for anything but a finite number. */
export function readNumber(cell: Cell | undefined, percentAsFraction = false): WrittenNumber | undefined {
  if (typeof cell === 'number') return Number.isFinite(cell) ? { value: cell } : undefined;
  if (!cell || cell.length > 60) return undefined;
  if (!/^-?\d+(?:[.,]\d+)?$/.test(cell)) return readDecorated(cell, percentAsFraction);
  const point = cell.indexOf('.');
  const at = point < 0 ? cell.indexOf(',') : point;
  if (at < 0) return { value: Number(cell) };
  const mark = point < 0 ? 'comma' : 'point';
  const value = Number(point < 0 ? cell.replace(',', '.') : cell);
  const size = Math.abs(value);
  return at === cell.length - 4 && size >= 1 && size < 1000 ? { value, doubtful: mark } : { value, proves: mark };
}

/** Whether a cell is written like the code 008, which no quantity is. */
export function isZeroPadded(cell: Cell | undefined): boolean {
  return /^0\d+$/.test(cellText(cell));
}

export function isNumber(cell: Cell | undefined): boolean {
  return readNumber(cell) !== undefined;
}

/** Whether a cell is neither a number nor a mark for a missing one. */
export function isWords(cell: Cell | undefined): boolean {
  return !isMissing(cell) && !isNumber(cell);
}
