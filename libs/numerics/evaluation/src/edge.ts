import { meanInterval } from './interval';
import { sharpeContributions } from './returns';
import { mean, requireAligned, type Values } from './statistics';

export interface EdgeTest {
  /** For `sharpe`, the values are returns above the risk-free rate. */
  metric: 'mean' | 'sharpe';
  /** One value for each outcome, in time order. Higher is better, so negate a loss. */
  strategy: Values;
  /** Each one's values for the same outcomes. */
  baselines: Record<string, Values>;
  /** How many consecutive values share one outcome. */
  overlap: number;
  /** How many variants of the strategy were tried, this one included. */
  variants: number;
  /** Annualises a Sharpe ratio, and changes no verdict. Defaults to 1. */
  periodsPerYear?: number;
}

export interface Edge {
  proven: boolean;
  /** How the strategy stands against the best baseline. It is proven when it is `better`. */
  standing: 'too short' | 'worse' | 'no better' | 'better';
  bestBaseline: string;
  /** The strategy's metric less the best baseline's. */
  difference: number;
  /** At 95%, widened for the variants. */
  interval: [low: number, high: number];
  t: number;
  /** Two-sided, multiplied by the variants. */
  pValue: number;
  independentOutcomes: number;
}

const SIGNIFICANCE = 0.05;
/** A shorter record can miss a rare large loss altogether, and then no interval shows the risk. */
const FEWEST_INDEPENDENT_OUTCOMES = 10;

/** A strategy that repeats its baseline must not win on rounding errors. */
function lead(ours: number, theirs: number): number {
  return Math.abs(ours - theirs) <= 1e-9 * Math.abs(theirs) ? 0 : ours - theirs;
}

export function testEdge({ metric, strategy, baselines, overlap, variants, periodsPerYear = 1 }: EdgeTest): Edge {
  if (Object.keys(baselines).length === 0) throw new RangeError('An edge needs a baseline');
  if (!(variants >= 1)) throw new RangeError(`At least one variant was tried, not ${variants}`);
  requireAligned(strategy, ...Object.values(baselines));
  const contributions = (values: Values): Values =>
    metric === 'sharpe' ? sharpeContributions(values, periodsPerYear) : values;

  const best = Object.entries(baselines)
    .map(([name, values]) => ({ name, scores: contributions(values) }))
    .reduce((leader, next) => (mean(next.scores) > mean(leader.scores) ? next : leader));
  const leads = Array.from(contributions(strategy), (score, index) => lead(score, best.scores[index]));
  const estimate = meanInterval(leads, { overlap, confidence: 1 - SIGNIFICANCE / variants });
  const { interval, t, independentOutcomes } = estimate;
  // A strategy that only repeats its baseline has no interval, and a longer record would not give it one.
  const isCopy = leads.every((value) => value === 0);
  const isShort = (isCopy ? leads.length / overlap : independentOutcomes) < FEWEST_INDEPENDENT_OUTCOMES;
  const standing = isShort ? 'too short' : interval[0] > 0 ? 'better' : interval[1] < 0 ? 'worse' : 'no better';
  return {
    proven: standing === 'better',
    standing,
    bestBaseline: best.name,
    difference: estimate.mean,
    interval,
    t,
    pValue: Math.min(1, variants * estimate.pValue),
    independentOutcomes,
  };
}

/** Whether the mean of these profits differs from zero, in either direction, by the same test as an edge. */
export function testProfit(
  profits: Values,
  { overlap, variants }: Pick<EdgeTest, 'overlap' | 'variants'>,
): { significant: boolean; t: number; pValue: number } {
  const cash = new Float64Array(profits.length);
  const { standing, t, pValue } = testEdge({
    metric: 'mean',
    strategy: profits,
    baselines: { cash },
    overlap,
    variants,
  });
  return {
    significant: standing === 'better' || standing === 'worse',
    t: t || 0,
    pValue: Number.isNaN(pValue) ? 1 : pValue,
  };
}
