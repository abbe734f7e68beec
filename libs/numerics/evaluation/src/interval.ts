import tCdf from '@stdlib/stats-base-dists-t-cdf';
import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import { deviations, mean, meanProduct, requireAligned, type Values } from './statistics';

export interface MeanInterval {
  mean: number;
  /** Unbounded when the values are too few, or never vary. */
  interval: [low: number, high: number];
  standardError: number;
  t: number;
  /** Two-sided, for a true mean of zero. */
  pValue: number;
  independentOutcomes: number;
}

interface IntervalSettings {
  /** How many consecutive values share one outcome: 21 for daily scores of a 21-day return. Defaults to 1. */
  overlap?: number;
  /** Defaults to 0.95. */
  confidence?: number;
}

/**
 * Long-run moments, from moving sums. The variance is Newey and West's, with Bartlett weights that reach zero at the
 * lag `width`; the skewness is that of the sample's mean.
 */
export function longRunMoments(centred: number[], width: number): { variance: number; skewness: number } {
  let [movingSum, squares, cubes] = [0, 0, 0];
  for (let end = 0; end < centred.length + width - 1; end++) {
    if (end < centred.length) movingSum += centred[end];
    if (end >= width) movingSum -= centred[end - width];
    squares += movingSum * movingSum;
    cubes += movingSum * movingSum * movingSum;
  }
  return { variance: squares / (width * centred.length), skewness: cubes / width / (squares / width) ** 1.5 };
}

/**
 * A record with rare large losses looks safest when it has been lucky. The Cornish-Fisher term moves a critical value
 * out on the side of the long tail; the other side is left alone.
 */
function widened(critical: number, skewness: number): number {
  return critical + (Math.max(0, skewness) * (2 * critical ** 2 + 1)) / 6;
}

/** The inverse of `widened`, which turns a t-statistic back into one that Student's table can read. */
function narrowed(t: number, skewness: number): number {
  const tail = Math.max(0, skewness);
  const rest = Math.max(0, t - tail / 6);
  return (2 * rest) / (1 + Math.sqrt(1 + (4 * tail * rest) / 3));
}

/**
 * The usual widths minimise the variance's error, and then reject far too often. This takes the widest of three
 * overlaps, twice the root of the count, and three times Andrews's width for the persistence seen.
 */
function windowWidth(centred: number[], variance: number, overlap: number): number {
  const count = centred.length;
  const persistence = Math.max(0, meanProduct(centred.slice(1), centred) / variance) * (1 - 1 / count);
  const andrews = 1.1447 * Math.cbrt(count * ((2 * persistence) / (1 - persistence ** 2)) ** 2);
  return Math.min(count, Math.ceil(Math.max(3 * overlap, 2 * Math.sqrt(count), 3 * andrews)));
}

/** A Newey-West interval for the mean of values in time order, which allows for the error in its own variance. */
export function meanInterval(values: Values, { overlap = 1, confidence = 0.95 }: IntervalSettings = {}): MeanInterval {
  requireAligned(values);
  if (!(overlap >= 1)) throw new RangeError(`An overlap must be at least 1, not ${overlap}`);
  const [count, centre, centred] = [values.length, mean(values), deviations(values)];
  const variance = meanProduct(centred, centred);
  if (count < 2 * overlap || Math.sqrt(variance) <= 1e-10 * Math.abs(centre)) {
    const unknown = { standardError: Infinity, t: 0, pValue: 1, independentOutcomes: Math.min(count, 1) };
    return { mean: centre, interval: [-Infinity, Infinity], ...unknown };
  }

  const width = windowWidth(centred, variance, overlap);
  const share = width / count;
  const longRun = longRunMoments(centred, width);
  // Removing the sample's mean hides part of the variance.
  const shareSeen = 1 - share + share ** 2 / 3;
  // Negative autocorrelation earns no narrower interval.
  const standardError = Math.sqrt(Math.max(variance, longRun.variance) / shareSeen / count);
  const degreesOfFreedom = 1.5 / share;
  const critical = tQuantile((1 + confidence) / 2, degreesOfFreedom);
  const [below, above] = [widened(critical, -longRun.skewness), widened(critical, longRun.skewness)];
  const t = centre / standardError;
  return {
    mean: centre,
    interval: [centre - below * standardError, centre + above * standardError],
    standardError,
    t,
    pValue: 2 * tCdf(-narrowed(Math.abs(t), -Math.sign(t) * longRun.skewness), degreesOfFreedom),
    independentOutcomes: Math.max(1, Math.round(count / Math.max(overlap, longRun.variance / shareSeen / variance))),
  };
}
