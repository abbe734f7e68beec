import { formatDay, instantOf, type Checks } from '@leadline/domain';
import { SlipFinder } from './slips';
import { isSame, type Vintage } from './vintages';

/** Both must be passed: April 2020 dwarfed every earlier step in payrolls, and a quiet series often doubles. */
const DEFAULTS = { percent: 50, times: 10 };
/** Fewer steps than this say nothing about how far a series can move. */
const FEWEST_STEPS = 12;

type Measure = (from: number, to: number) => number;
const inLevels: Measure = (from, to) => Math.abs(to - from);
const inLogs: Measure = (from, to) => Math.abs(Math.log(to / from));

/** The three largest steps between neighbouring values, largest first; nothing for a short series. */
function largestSteps(values: Float64Array, measure: Measure): number[] | undefined {
  let [largest, previous, count] = [[0, 0, 0], NaN, 0];
  for (const value of values) {
    if (Number.isNaN(value)) continue;
    const step = measure(previous, value);
    if (step > largest[2]) largest = [largest[0], largest[1], step].sort((a, b) => b - a);
    previous = value;
    count++;
  }
  return count > FEWEST_STEPS ? largest : undefined;
}

/** A first history is measured against itself, less the two steps that one wrong value makes. */
function largestStepSoFar({ before, after }: Vintage, measure: Measure): number {
  return largestSteps(before, measure)?.[0] ?? largestSteps(after, measure)?.[2] ?? 0;
}

/** Whether the user has said that the series may move further than the defaults allow. */
export function allowsLargeSteps({ jump }: Checks): boolean {
  return jump === false || (jump?.percent ?? 0) > DEFAULTS.percent || (jump?.times ?? 0) > DEFAULTS.times;
}

/** Suspects a step, into or out of a changed value, that is far beyond any before it or has the shape of a slip. */
export function checkJumps(vintage: Vintage, checks: Checks): string | undefined {
  if (checks.jump === false) return undefined;
  const { percent = DEFAULTS.percent, times = DEFAULTS.times } = checks.jump ?? {};
  const { periods, before, after, frequency } = vintage;
  const values = new Float64Array(after.length);
  const cells = new Int32Array(after.length);
  let count = 0;
  for (let cell = 0; cell < after.length; cell++) {
    if (Number.isNaN(after[cell])) continue;
    values[count] = after[cell];
    cells[count++] = cell;
  }
  const slips = allowsLargeSteps(checks) ? undefined : new SlipFinder(values.subarray(0, count), frequency);
  let measure: Measure | undefined;
  let largest: number | undefined;

  const isBeyondLargest = (from: number, to: number): boolean => {
    if (!(Math.abs(to - from) * 100 > Math.abs(from) * percent)) return false;
    measure ??= [before, after].some((each) => each.some((value) => value <= 0)) ? inLevels : inLogs;
    largest ??= largestStepSoFar(vintage, measure);
    return times === 0 || (largest > 0 && measure(from, to) > largest * times);
  };
  /** A step that is in force has been accepted, and a new base year or a rounding leaves it much as it was. */
  const wasAccepted = (earlier: number, later: number): boolean =>
    Math.abs(after[later] / after[earlier] - before[later] / before[earlier]) <=
    Math.abs(before[later] / before[earlier]) * 0.01;

  for (let place = 1; place < count; place++) {
    const [earlier, later] = [cells[place - 1], cells[place]];
    const [from, to] = [after[earlier], after[later]];
    if ((isSame(before[earlier], from) && isSame(before[later], to)) || wasAccepted(earlier, later)) continue;
    const slip = slips?.describe(place, () => instantOf(periods[later]).getUTCDate());
    if (slip === undefined && !isBeyondLargest(from, to)) continue;
    const step = `it goes from ${from} for ${formatDay(periods[earlier])} to ${to} for ${formatDay(periods[later])}`;
    return slip === undefined ? step : `${step}, which looks like ${slip}`;
  }
  return undefined;
}
