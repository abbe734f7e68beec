import { formatDay, type Day, type SourceSeries } from '@leadline/domain';
import { countUpTo } from './column';
import { hasNewBase } from './false-step';
import { knownValue, rowInForce, type History, type Rows } from './history';
import { freshUntil } from './summary';
import { sideBySide, valuesInForce, type Values } from './vintages';

// These checks need to know where a delivery came from, and so they run before those of `checks.ts`.

/** A history this short is still being set up, and its file may well be rewritten. */
const FEWEST_PERIODS = 5;
/** A renamed series repeats the old one's latest values this closely, or else takes up within this step of its last. */
const RENAMED = { values: 5, misses: 1, tolerance: 0.005, step: 0.15 };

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

const isNear = (a: number, b: number, tolerance: number): boolean => Math.abs(a - b) <= Math.abs(b) * tolerance;

/** Gives the test of whether a new series' values look like this stored one under another name. */
export function createRenameTest(old: History): (incoming: Values) => boolean {
  const had = valuesInForce(old);
  const last = had.periods.length - 1;
  // Two series of zeros and ones agree on their latest values without being one series.
  const isFlag = new Set(had.values).size <= 2;
  const [most, allowedMisses] = isFlag ? [Infinity, 0] : [RENAMED.values, RENAMED.misses];

  return ({ periods, values }) => {
    if (periods[0] > had.periods[last])
      return periods[0] <= freshUntil(old, had.periods[last]) && isNear(values[0], had.values[last], RENAMED.step);
    let [matches, misses] = [0, 0];
    for (let cell = countUpTo(had.periods, periods[periods.length - 1]) - 1; had.periods[cell] >= periods[0]; cell--) {
      const place = countUpTo(periods, had.periods[cell]) - 1;
      if (periods[place] !== had.periods[cell]) continue;
      if (isNear(values[place], had.values[cell], RENAMED.tolerance)) matches++;
      else misses++;
      if (misses > allowedMisses || matches + misses === most) break;
    }
    return misses <= allowedMisses && matches > misses * 2;
  };
}
