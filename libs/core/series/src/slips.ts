import type { Frequency } from '@leadline/domain';

// A slip is a mistake in typing or handling a value. It is told from a real shock by its shape, and by how calm the
// series usually is. The largest step so far is no guide, because one roll of a futures contract would excuse any slip.

/** The steps that say how a series usually moves, and the fewest that say anything. */
const WINDOW = { steps: 60, fewest: 12 };
/** A step stands out if it is this many times larger than nine in ten of the usual ones. */
const STANDS_OUT = 5;
/** A count, or a rate near zero, doubles or vanishes by moving a tick or two. */
const FEWEST_TICKS = 10;
/** A rolling freight quote moves by up to 3 times in a day, and an overnight rate has fallen by 4. */
const DAILY_FACTOR = 5;
/** Claims for unemployment insurance grew 11.1 times in March 2020, which must not pass for a decimal point. */
const DECIMAL_TOLERANCE = 0.05;
/** What a split does to a raw price, and how far the day's own move may take it from that, in logarithms. */
const SPLITS = [
  { ratio: 2 / 3, tolerance: 0.015 },
  { ratio: 1 / 2, tolerance: 0.07 },
  { ratio: 1 / 3, tolerance: 0.07 },
  { ratio: 1 / 4, tolerance: 0.07 },
  { ratio: 1 / 5, tolerance: 0.07 },
  { ratio: 2, tolerance: 0.07 },
  { ratio: 4, tolerance: 0.07 },
];

const isSplitRatio = (logRatio: number): boolean =>
  SPLITS.some(({ ratio, tolerance }) => Math.abs(logRatio - Math.log(ratio)) <= tolerance);

/** Judges the steps of one series. A step goes from the value at one place to the next, with no gaps between them. */
export class SlipFinder {
  private largestRoll?: number;
  private firstNegative?: number;

  constructor(
    private readonly values: Float64Array,
    private readonly frequency: Frequency,
  ) {}

  /** What the step into this place looks like, or nothing if it may be real. */
  describe(place: number, dayOfMonth: () => number): string | undefined {
    const [from, to] = [this.values[place - 1], this.values[place]];
    const isDaily = this.frequency === 'daily';
    if (!(from > 0) || (to > from * 0.7 && to < from * 1.8)) return undefined;
    if (to === 0) return this.standsOut(place, Math.LN10) ? 'a zero for a missing value' : undefined;
    if (to < 0) return this.isStraySign(place) ? 'a stray minus sign' : undefined;

    const logRatio = Math.log(to / from);
    const size = Math.abs(logRatio);
    const digits = Math.round(size / Math.LN10);
    const isShifted = digits > 0 && Math.abs(size - digits * Math.LN10) <= DECIMAL_TOLERANCE;
    if (isShifted || (isDaily && size > Math.log(DAILY_FACTOR)))
      return this.standsOut(place, size) ? `a digit too ${to > from ? 'many' : 'few'}` : undefined;
    const isSplit = isDaily && isSplitRatio(logRatio) && this.standsOut(place, size);
    return isSplit && !this.mayBeRoll(size, dayOfMonth()) ? 'a split that the earlier prices lack' : undefined;
  }

  /** Growth rates and spreads do cross zero, so only a daily price is suspected for a fall that is no mirror image. */
  private isStraySign(place: number): boolean {
    const [from, to] = [this.values[place - 1], this.values[place]];
    const mismatch = Math.abs(Math.log(-to / from));
    const isLargeFall = this.standsOut(place, from - to, (a, b) => b - a);
    if (this.frequency !== 'daily') return isLargeFall && mismatch <= DECIMAL_TOLERANCE;
    this.firstNegative ??= this.values.findIndex((value) => value < 0);
    return isLargeFall || (place === this.firstNegative && mismatch < Math.LN2 && this.standsOut(place, Math.LN10));
  }

  /** Whether the series is positive around here, and usually moves far less. The start of a series goes by what follows. */
  private standsOut(place: number, size: number, measure = (a: number, b: number): number => Math.log(b / a)): boolean {
    const { values } = this;
    const first = Math.max(1, place - WINDOW.steps);
    const end = place - first >= WINDOW.fewest ? place : Math.min(values.length, first + WINDOW.steps);
    let [steps, large, tick] = [0, 0, Infinity];
    for (let other = first; other < end; other++) {
      if (other === place || other === place + 1) continue;
      const [a, b] = [values[other - 1], values[other]];
      if (a <= 0 || b <= 0) return false;
      steps++;
      if (a !== b) tick = Math.min(tick, Math.abs(b - a));
      if (Math.abs(measure(a, b)) * STANDS_OUT > size && ++large * 10 > end - first) return false;
    }
    const from = values[place - 1];
    const hasManyDigits = Number(from.toPrecision(2)) !== from;
    return steps >= WINDOW.fewest && (hasManyDigits || Math.abs(values[place] - from) > tick * FEWEST_TICKS);
  }

  /** A quote that rolls can halve too, but it does so at the turn of a month, and it has other large steps. */
  private mayBeRoll(size: number, dayOfMonth: number): boolean {
    this.largestRoll ??= this.values.reduce((largest, value, place) => {
      const logRatio = Math.log(value / this.values[place - 1]);
      return Math.abs(logRatio) > largest && !isSplitRatio(logRatio) ? Math.abs(logRatio) : largest;
    }, 0);
    return this.largestRoll >= size * (dayOfMonth >= 22 || dayOfMonth <= 4 ? 0.4 : 0.9);
  }
}
