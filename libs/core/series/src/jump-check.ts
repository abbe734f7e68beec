import { formatDay, type Checks } from '@leadline/domain';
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

/** A first history is its own yardstick, less the two steps that one wrong value makes. */
function yardstick({ before, after }: Vintage, measure: Measure): number {
  return largestSteps(before, measure)?.[0] ?? largestSteps(after, measure)?.[2] ?? 0;
}

function neighbour(values: Float64Array, cell: number, direction: 1 | -1): number {
  let other = cell + direction;
  while (Number.isNaN(values[other])) other += direction;
  return other;
}

export function jump(vintage: Vintage, checks: Checks): string | undefined {
  if (checks.jump === false) return undefined;
  const { percent = DEFAULTS.percent, times = DEFAULTS.times } = checks.jump ?? {};
  const { periods, before, after, changed } = vintage;
  let measure: Measure | undefined;
  let usual: number | undefined;

  const judge = (earlier: number, later: number): string | undefined => {
    const [from, to] = [after[earlier], after[later]];
    if (!(Math.abs(to - from) * 100 > Math.abs(from) * percent)) return undefined;
    measure ??= [before, after].some((values) => values.some((value) => value <= 0)) ? inLevels : inLogs;
    usual ??= yardstick(vintage, measure);
    if (times > 0 && (usual === 0 || measure(from, to) <= usual * times)) return undefined;
    return `it goes from ${from} for ${formatDay(periods[earlier])} to ${to} for ${formatDay(periods[later])}`;
  };

  for (const cell of changed) {
    if (Number.isNaN(after[cell])) continue;
    const next = neighbour(after, cell, 1);
    const reason =
      judge(neighbour(after, cell, -1), cell) ?? (isSame(before[next], after[next]) ? judge(cell, next) : undefined);
    if (reason) return reason;
  }
  return undefined;
}
