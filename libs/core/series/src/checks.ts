import { daysIn, formatDay, periodEnd, type Checks, type Feed } from '@leadline/domain';
import { checkFuture } from './future-check';
import { checkJumps } from './jump-check';
import { checkSplice } from './splice-check';
import type { Vintage, VintageCheck } from './vintages';

/** Cents for dollars is a factor of 100. New base years and share splits stay well below it. */
const UNIT_FACTOR = 80;
export const LOST_PERCENT = 50;
/** Fewer values than this say nothing about a unit. */
const FEWEST_VALUES = 3;

const rounded = (factor: number): number => Number(factor.toPrecision(3));

function checkRange({ periods, after, changed }: Vintage, { range: limits }: Checks): string | undefined {
  if (!limits) return undefined;
  const { min = -Infinity, max = Infinity } = limits;
  const cell = changed.find((each) => after[each] < min || after[each] > max);
  if (cell === undefined) return undefined;
  const side = after[cell] < min ? `below the minimum of ${min}` : `above the maximum of ${max}`;
  return `${after[cell]} for ${formatDay(periods[cell])} is ${side}`;
}

function checkLostHistory({ before, after, changed }: Vintage, checks: Checks): string | undefined {
  const { lostHistory: percent = LOST_PERCENT } = checks;
  const dropped = changed.reduce((count, cell) => count + Number(Number.isNaN(after[cell])), 0);
  if (percent === false || dropped === 0) return undefined;
  const held = before.reduce((count, value) => count + Number(!Number.isNaN(value)), 0);
  return dropped * 100 > held * percent ? `it drops ${dropped} of ${held} periods` : undefined;
}

/** The median, if nine in ten of the ratios are beyond the factor on one side. */
function commonFactor(ratios: number[], factor: number): number | undefined {
  const sorted = Float64Array.from(ratios).sort();
  const tenth = Math.floor(sorted.length / 10);
  const isBeyond = sorted[tenth] >= factor || sorted[sorted.length - 1 - tenth] <= 1 / factor;
  return isBeyond ? sorted[sorted.length >> 1] : undefined;
}

function checkRevisedUnit({ before, after, changed }: Vintage, factor: number): string | undefined {
  const revised = changed.filter((cell) => Math.abs(after[cell] * before[cell]) > 0);
  const ratios = revised.map((cell) => Math.abs(after[cell] / before[cell]));
  const common = ratios.length < FEWEST_VALUES ? undefined : commonFactor(ratios, factor);
  return common === undefined ? undefined : `${ratios.length} values are about ${rounded(common)} times what they were`;
}

function checkNewUnit({ before, after, changed }: Vintage, factor: number): string | undefined {
  if (changed.some((cell) => !Number.isNaN(before[cell]))) return undefined;
  let [least, largest, count] = [Infinity, 0, 0];
  for (const value of before) {
    if (Number.isNaN(value)) continue;
    least = Math.min(least, value);
    largest = Math.max(largest, Math.abs(value));
    count++;
  }
  if (count < FEWEST_VALUES || largest === 0) return undefined;
  if (changed.every((cell) => Math.abs(after[cell]) >= largest * factor))
    return `its new values are over ${factor} times the largest so far, ${largest}`;
  if (changed.every((cell) => after[cell] > 0 && after[cell] <= least / factor))
    return `its new values are under 1/${factor} of the least so far, ${least}`;
  return undefined;
}

function checkUnit(vintage: Vintage, { unit: factor = UNIT_FACTOR }: Checks): string | undefined {
  return factor === false ? undefined : (checkRevisedUnit(vintage, factor) ?? checkNewUnit(vintage, factor));
}

function checkAge({ releasedOn, frequency, periods, after }: Vintage, checks: Checks): string | undefined {
  if (!checks.maxAge) return undefined;
  const newest = periods[after.findLastIndex((value) => !Number.isNaN(value))];
  const age = releasedOn - periodEnd(newest, frequency);
  return age > daysIn(checks.maxAge) ? `its newest period, ${formatDay(newest)}, ended ${age} days earlier` : undefined;
}

const CHECKS: [keyof Checks, (vintage: Vintage, checks: Checks) => string | undefined][] = [
  ['future', checkFuture],
  ['lostHistory', checkLostHistory],
  ['range', checkRange],
  ['unit', checkUnit],
  ['jump', checkSplice],
  ['jump', checkJumps],
  ['maxAge', checkAge],
];

/** Each of a series' own checks takes the place of its feed's. */
export function checksFor({ checks, series }: Feed, name: string): Checks {
  return { ...checks, ...(Object.hasOwn(series, name) ? series[name].checks : undefined) };
}

/** A reason begins with the name of the setting that raised it. */
export function checkBy(checks: Checks | undefined): VintageCheck {
  return (vintage) => {
    if (!checks || vintage.changed.length === 0) return undefined;
    for (const [name, check] of CHECKS) {
      const reason = check(vintage, checks);
      if (reason) return `${name}: ${reason}`;
    }
    return undefined;
  };
}
