import { dayOf, firstDayOf, instantOf, weekdayOf, type Day, type Frequency } from '@leadline/domain';
import { makeColumn, countUpTo, type Column } from '../column';
import { change, downsample, expanding, exponentialMean, lag, rolling, STATISTICS } from './windows';

export type Signature = { usage: string } & (
  | {
      /** Works period by period, on the rows where all operands are present or where any is. */
      takes: 'cells';
      operands: [fewest: number, most: number];
      rows: 'complete' | 'any';
      apply: (cells: number[]) => number;
    }
  | { takes: 'column'; defaultCount?: number; apply: (column: Column, count: number) => Column }
);

function cellwise(usage: string, apply: (cells: number[]) => number): Signature {
  const count = usage.split(',').length;
  return { takes: 'cells', usage, operands: [count, count], rows: 'complete', apply };
}
const unary = (apply: (x: number) => number): Signature => cellwise('x', (cells) => apply(cells[0]));
const binary = (apply: (x: number, y: number) => number | boolean): Signature =>
  cellwise('x, y', (cells) => Number(apply(cells[0], cells[1])));
const variadic = (rows: 'complete' | 'any', apply: (cells: number[]) => number): Signature => ({
  takes: 'cells',
  usage: 'x, y, ...',
  operands: [1, Infinity],
  rows,
  apply,
});

type Transform = (column: Column, count: number) => Column;
const whole = (apply: Transform): Signature => ({ takes: 'column', usage: 'x', defaultCount: 1, apply });
const windowed = (apply: Transform, defaultCount?: number): Signature => ({
  takes: 'column',
  usage: 'x, periods',
  defaultCount,
  apply,
});

/** A term of the first day of each of x's periods. */
const calendar = (term: (day: Day) => number): Signature =>
  whole((column) => {
    const values = Float64Array.from(column.periods, (period) => term(firstDayOf(period, column.frequency)));
    return makeColumn(column, column.periods, values, column.known);
  });

function meanOfPresent(cells: number[]): number {
  let [sum, count] = [0, 0];
  for (const cell of cells) {
    if (Number.isNaN(cell)) continue;
    sum += cell;
    count++;
  }
  return sum / count;
}

/** From 0 to 1, with ties counting half. */
function ranksOfPresent(cells: number[]): number[] {
  const sorted = new Float64Array(cells.filter((cell) => !Number.isNaN(cell))).sort();
  const negated = sorted.map((cell) => -cell).reverse();
  return cells.map((own) => {
    const [atOrBelow, atOrAbove] = [countUpTo(sorted, own), countUpTo(negated, -own)];
    return Number.isNaN(own) ? NaN : (sorted.length - atOrAbove + atOrBelow) / 2 / sorted.length;
  });
}

const SLOWER: Frequency[] = ['weekly', 'monthly', 'quarterly', 'annual'];

export const FUNCTIONS = new Map<string, Signature>([
  ['lag', windowed(lag, 1)],
  [
    'diff',
    windowed(
      change((now, before) => now - before),
      1,
    ),
  ],
  [
    'logdiff',
    windowed(
      change((now, before) => Math.log(now / before)),
      1,
    ),
  ],
  [
    'returns',
    windowed(
      change((now, before) => now / before - 1),
      1,
    ),
  ],
  ['ewma', windowed(exponentialMean)],
  ...Object.entries(STATISTICS).flatMap(([name, statistic]): [string, Signature][] => [
    [`rolling_${name}`, windowed(rolling(statistic))],
    [`expanding_${name}`, whole(expanding(statistic))],
  ]),
  ...SLOWER.flatMap((frequency): [string, Signature][] => [
    [`${frequency}_mean`, whole(downsample(frequency, STATISTICS.mean))],
    [`${frequency}_last`, whole(downsample(frequency, (moments) => moments.last))],
  ]),
  ...(['log', 'exp', 'abs', 'sqrt', 'sign', 'sin', 'cos'] as const).map((name): [string, Signature] => [
    name,
    unary((x) => Math[name](x)),
  ]),
  ['clip', cellwise('x, low, high', ([x, low, high]) => Math.min(Math.max(x, low), high))],
  ['where', cellwise('condition, x, y', ([condition, x, y]) => (condition ? x : y))],
  ['min', variadic('complete', (cells) => Math.min(...cells))],
  ['max', variadic('complete', (cells) => Math.max(...cells))],
  ['mean', variadic('any', meanOfPresent)],
  ['year', calendar((day) => instantOf(day).getUTCFullYear())],
  ['quarter', calendar((day) => Math.floor(instantOf(day).getUTCMonth() / 3) + 1)],
  ['month', calendar((day) => instantOf(day).getUTCMonth() + 1)],
  ['weekday', calendar(weekdayOf)],
  ['day_of_year', calendar((day) => day - dayOf(instantOf(day).getUTCFullYear(), 1, 0))],
]);

/** From one period's value for each asset, NaN where it has none, to a result for each. */
export type CrossFunction = (cells: number[]) => number[];

export const CROSS_FUNCTIONS = new Map<string, CrossFunction>([
  ['cross_mean', (cells) => new Array<number>(cells.length).fill(meanOfPresent(cells))],
  ['cross_rank', ranksOfPresent],
]);

export const OPERATORS = new Map<string, Signature>([
  ['+', binary((x, y) => x + y)],
  ['-', binary((x, y) => x - y)],
  ['*', binary((x, y) => x * y)],
  ['/', binary((x, y) => x / y)],
  ['%', binary((x, y) => x % y)],
  ['**', binary((x, y) => x ** y)],
  ['<', binary((x, y) => x < y)],
  ['<=', binary((x, y) => x <= y)],
  ['>', binary((x, y) => x > y)],
  ['>=', binary((x, y) => x >= y)],
  ['==', binary((x, y) => x === y)],
  ['!=', binary((x, y) => x !== y)],
  ['&&', binary((x, y) => x !== 0 && y !== 0)],
  ['||', binary((x, y) => x !== 0 || y !== 0)],
]);

export const UNARY_OPERATORS = new Map<string, Signature>([
  ['-', unary((x) => -x)],
  ['+', unary((x) => x)],
  ['!', unary((x) => Number(x === 0))],
]);
