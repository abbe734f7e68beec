import { formatDay, type Checks } from '@leadline/domain';
import { allowsLargeSteps } from './jump-check';
import type { Vintage } from './vintages';

/** The least shift that counts, in logarithms: a quarter's dividend for daily prices, and a new base year otherwise. */
const LEAST_SHIFT = { daily: 0.002, other: 0.02 };
/** Values were scaled alike if their shifts differ by less than this share of the shift. */
const SPREAD = 0.1;
/** Two values can move alike by chance, unless they move this far. */
const LARGE_SHIFT = 0.1;
const FEWEST_VALUES = 13;

/** Suspects a run of values that were all scaled by one factor, while the value just before them was left as it was. */
export function checkSplice(
  { periods, before, after, changed, frequency }: Vintage,
  checks: Checks,
): string | undefined {
  if (allowsLargeSteps(checks)) return undefined;
  const revised = changed.filter((cell) => !Number.isNaN(before[cell] + after[cell]));
  if (revised.length < 2 || before.filter(Number.isFinite).length < FEWEST_VALUES) return undefined;
  const first = revised[0];
  const kept = after.findLastIndex((value, cell) => cell < first && !Number.isNaN(value));
  if (kept < 0 || before[kept] !== after[kept]) return undefined;

  const shifts = revised.map((cell) => Math.log(after[cell] / before[cell]));
  const size = Math.abs(shifts[0]);
  const least = revised.length < 3 ? LARGE_SHIFT : LEAST_SHIFT[frequency === 'daily' ? 'daily' : 'other'];
  const isRun = before.subarray(first, revised[revised.length - 1]).every((value, at) => value !== after[first + at]);
  if (!(size >= least && isRun && shifts.every((shift) => Math.abs(shift - shifts[0]) <= size * SPREAD)))
    return undefined;

  // Scaling values that were in the wrong unit takes a false step away.
  const [oldStep, newStep] = [before, after].map((values) => Math.abs(Math.log(values[first] / values[kept])));
  if (size >= LARGE_SHIFT && newStep < oldStep) return undefined;
  const factor = Number(Math.exp(shifts[0]).toPrecision(3));
  return (
    `${revised.length} values from ${formatDay(periods[first])} are ${factor} times what they were, and those before ` +
    'them are not. If they have been adjusted, load the whole adjusted history'
  );
}
