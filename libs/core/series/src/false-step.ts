/** The fewest changed values, and the least common shift in them, that mark a new base year. */
const NEW_BASE = { periods: 12, shift: 0.02 };
/** A shift of less than this share of a value is no step, however smooth the series. */
const LEAST_SHIFT = 0.001;
/** How many of the latest steps say what is usual. */
const RECENT_STEPS = 20;

/**
 * Whether every value that a delivery shares with the store has moved, and nearly all of them the same way.
 * The two arrays hold the stored and the delivered value of each period, or NaN.
 */
export function hasNewBase(before: Float64Array, after: Float64Array): boolean {
  const ratios: number[] = [];
  for (let cell = 0; cell < before.length; cell++) {
    if (before[cell] === after[cell]) return false;
    if (!Number.isNaN(before[cell] + after[cell])) ratios.push(after[cell] / before[cell]);
  }
  if (ratios.length < NEW_BASE.periods) return false;
  const sorted = Float64Array.from(ratios).sort();
  const tenth = Math.floor(sorted.length / 10);
  return sorted[tenth] > 1 + NEW_BASE.shift || sorted[sorted.length - 1 - tenth] < 1 - NEW_BASE.shift;
}

/**
 * Whether a delivery moves the level at which the stored series ends by more than a usual step, so that a later period
 * would jump if it were set beside the old values. Rounding does not, and nor does mending one bad print.
 */
export function makesFalseStep(before: Float64Array, after: Float64Array): boolean {
  const recent: number[] = [];
  for (let cell = before.length - 1; cell >= 0 && recent.length <= RECENT_STEPS; cell--)
    if (!Number.isNaN(before[cell])) recent.push(cell);
  const steps = Float64Array.from(recent.slice(1), (cell, at) => Math.abs(before[cell] - before[recent[at]])).sort();
  const usualStep = steps.at(Math.floor((steps.length - 1) / 2)) ?? 0;
  const direction = (cell: number): number => {
    const shift = after[cell] - before[cell];
    const isLarge = Math.abs(shift) > Math.max(usualStep, LEAST_SHIFT * Math.abs(before[cell]));
    return isLarge && !isRounding(before[cell], after[cell]) ? Math.sign(shift) : 0;
  };

  const [last, previous] = recent;
  if (recent.length === 0 || direction(last) === 0) return false;
  if (recent.length === 1) return true;
  if (!Number.isNaN(after[previous])) return direction(previous) === direction(last);
  // The delivery overlaps by one value. If that moves back towards its neighbour, it was a bad print.
  return Math.abs(after[last] - before[previous]) > Math.abs(before[last] - before[previous]);
}

/** Whether one number is the other, written with fewer decimals. */
function isRounding(first: number, second: number): boolean {
  const decimals = [first, second].map((value) => String(value).split('.').at(1)?.length ?? 0);
  return decimals[0] !== decimals[1] && Math.abs(first - second) <= 0.500001 * 10 ** -Math.min(...decimals);
}
