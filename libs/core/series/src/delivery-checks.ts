import { formatDay, type Day, type SourceSeries } from '@leadline/domain';
import { hasNewBase } from './false-step';
import { knownValue, rowInForce, type History, type Rows } from './history';
import { freshUntil } from './summary';
import { latestValues, sideBySide, valuesInForce } from './vintages';

// These checks need to know where a delivery came from, and so they run before those of `checks.ts`.

/** A history this short is still being set up, and its file may well be rewritten. */
const FEWEST_PERIODS = 5;
/** A renamed series repeats the old one's latest values this closely, or else takes up within this step of its last. */
const RENAMED = { values: 5, tolerance: 0.005, step: 0.15 };

/** The places at which a delivery without vintage dates changes a value that is in force. */
export function findRevisions(stored: Rows, { periods, values, releases }: SourceSeries): number[] {
  const places: number[] = [];
  for (let place = 0; !releases && place < periods.length; place++) {
    const value = knownValue(stored, periods[place], Infinity);
    if (value !== values[place] && !Number.isNaN(value)) places.push(place);
  }
  return places;
}

/** Whether the period had this value before the one that is now in force. */
export function wasReplaced(stored: Rows, period: Day, value: number): boolean {
  for (let row = rowInForce(stored, period) - 1; stored.periods[row] === period; row--)
    if (stored.values[row] === value) return true;
  return false;
}

/**
 * Suspects a delivery that changes values and ends before the stored series does, if it cannot be a correction of an
 * earlier instalment. `earlier` is the first and last period that the same source held when it was last loaded.
 */
export function checkOlderCopy(
  stored: Rows,
  incoming: SourceSeries,
  earlier: [Day, Day] | undefined,
): string | undefined {
  const { periods, values } = incoming;
  const inForce = valuesInForce(stored);
  const [first, last, newest] = [periods[0], periods[periods.length - 1], inForce.periods[inForce.periods.length - 1]];
  const revised = findRevisions(stored, incoming);
  if (revised.length === 0 || last >= newest || inForce.periods.length < FEWEST_PERIODS) return undefined;

  const { before, after } = sideBySide(inForce, incoming);
  const hasShrunk =
    earlier !== undefined && last < earlier[1] && first <= earlier[0] && periods[periods.length >> 1] >= earlier[0];
  const reverts = last !== earlier?.[1] && revised.every((place) => wasReplaced(stored, periods[place], values[place]));
  if (periods.length < 2 || !(hasShrunk || reverts || hasNewBase(before, after))) return undefined;
  const changes = revised.length === 1 ? 'changes a value' : `changes ${revised.length} values`;
  return `olderCopy: it ends on ${formatDay(last)}, though the series runs to ${formatDay(newest)}, and it ${changes} from ${formatDay(periods[revised[0]])} on`;
}

/** Whether a new series looks like the stored one under another name. */
export function continuesSeries(incoming: SourceSeries, old: History): boolean {
  if (incoming.frequency !== old.frequency) return false;
  const isNear = (a: number, b: number, tolerance: number): boolean => Math.abs(a - b) <= Math.abs(b) * tolerance;
  const [had, has] = [valuesInForce(old), latestValues(incoming)];
  const { before, after } = sideBySide(had, has);
  const shared = [...before.keys()].filter((cell) => !Number.isNaN(before[cell] + after[cell])).slice(-RENAMED.values);
  if (shared.length === 0) {
    const last = had.periods.length - 1;
    const takesUp = has.periods[0] > had.periods[last] && has.periods[0] <= freshUntil(old, had.periods[last]);
    return takesUp && isNear(has.values[0], had.values[last], RENAMED.step);
  }
  // Two series of zeros and ones agree on most periods without being one series.
  if (has.values.length > 2 && new Set(has.values).size <= 2)
    return before.every((value, cell) => value === after[cell] || Number.isNaN(value));
  const matches = shared.filter((cell) => isNear(after[cell], before[cell], RENAMED.tolerance)).length;
  return matches * 3 > shared.length * 2;
}
