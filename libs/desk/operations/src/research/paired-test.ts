import type { OutcomeScores } from '@leadline/domain';
import { testEdge } from '@leadline/evaluation';
import type { PairedTest } from '../contract';

const MOST_CHART_POINTS = 400;

/**
 * Tests one backtest against another on the dates that both have scored, as a strategy is tested against a baseline.
 * The interval is widened for the number of `comparisons` that are read together.
 */
export function testPair(ours: OutcomeScores, theirs: OutcomeScores, comparisons: number): PairedTest | undefined {
  const theirValues = new Map(theirs.dates.map((date, at) => [date, theirs.values[at]]));
  const shared = ours.dates.flatMap((date, at) => {
    const other = theirValues.get(date);
    return other === undefined ? [] : [{ date, own: ours.values[at], other }];
  });
  if (shared.length === 0) return undefined;

  const { standing, difference, interval, pValue, independentOutcomes } = testEdge({
    metric: ours.metric,
    strategy: shared.map(({ own }) => own),
    baselines: { other: shared.map(({ other }) => other) },
    overlap: Math.max(ours.overlap, theirs.overlap),
    periodsPerYear: ours.periodsPerYear,
    variants: comparisons,
  });
  let total = 0;
  const lead = shared.map(({ date, own, other }) => ({ date, value: (total += own - other) }));
  const stride = Math.ceil(lead.length / MOST_CHART_POINTS);
  return {
    standing,
    advantage: difference || 0,
    interval: interval.every(Number.isFinite) ? interval : null,
    pValue: Number.isFinite(pValue) ? pValue : 1,
    from: shared[0].date,
    to: shared[shared.length - 1].date,
    outcomes: shared.length,
    independentOutcomes: independentOutcomes || 0,
    comparisons,
    lead: lead.filter((_, at) => (lead.length - 1 - at) % stride === 0),
  };
}
