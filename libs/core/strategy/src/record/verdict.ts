import type { Decision, EdgeReason, EdgeTest, Scorecard, Scores } from '@leadline/domain';
import { mean, testEdge, testProfit } from '@leadline/evaluation';
import { mapValues, type ScoredDecision } from '../signals/decisions';
import type { Scoring, SignalHandler, TradingResult } from '../signals/kind';
import { createSignalHandler } from '../signals/registry';
import { withoutRepeatedCloses } from './repeated-closes';
import type { Decided } from './walk-forward';

export interface VerdictOptions {
  variants: number;
  /** Whether a decision was made on what was known at the time. The others are scored, and prove nothing. */
  isPointInTime: (decision: Decision) => boolean;
}

export interface Verdict {
  card: Scorecard;
  /** Of all the decisions. There is none until an outcome is known. */
  scoring?: Scoring;
  warnings: string[];
}

/** The test of some decisions. It has a reason unless they pass. */
interface Finding {
  edgeTest: EdgeTest;
  edgeReason?: EdgeReason;
}

export function scoreDecisions(handler: SignalHandler, decisions: ScoredDecision[]): Scoring | undefined {
  return decisions.length === 0 ? undefined : handler.score(decisions);
}

/** Scores the decisions, and says whether they prove an edge, or why not. Backtests, signals and the live record share it. */
export async function reachVerdict(
  decided: Decided,
  decisions: ScoredDecision[],
  options: VerdictOptions,
): Promise<Verdict> {
  const scoring = scoreDecisions(decided.rule, decisions);
  if (!scoring)
    return {
      card: { scores: {}, baselines: {}, edge: 'unproven', edgeReason: 'too short', edgeTest: null },
      warnings: [],
    };

  const { variants } = options;
  const admitted = decisions.filter(options.isPointInTime);
  let finding = testScoring(scoring, variants);
  if (admitted.length < decisions.length) finding = discountRevisedData(finding, decided.rule, admitted, variants);

  const warnings: string[] = [];
  const onMovingPrices =
    scoring.trading && !finding.edgeReason && (await testOnMovingPrices(decided, admitted, variants));
  if (onMovingPrices && onMovingPrices.edgeReason) {
    finding = onMovingPrices;
    warnings.push(
      'the lead rests on fills at prices that repeat the close before, so the edge is tested without those',
    );
  }
  const card: Scorecard = {
    scores: finiteOnly(scoring.scores),
    baselines: mapValues(scoring.baselines, finiteOnly),
    edge: finding.edgeReason ? 'unproven' : 'proven',
    ...finding,
  };
  return { card, scoring, warnings };
}

function finiteOnly(scores: Scores): Scores {
  return mapValues(scores, (score) => (Number.isFinite(score) ? score : null));
}

function testScoring({ scores, baselines, contest, trading }: Scoring, variants: number): Finding {
  const { standing, bestBaseline, difference, interval, pValue, independentOutcomes } = testEdge({
    ...contest,
    variants,
  });
  const profit = trading && {
    profitable: isProfitable(trading),
    ...testProfit(trading.profits, { ...trading, variants }),
  };
  const edgeTest: EdgeTest = {
    metric: contest.score,
    value: scores[contest.score] ?? 0,
    baseline: bestBaseline,
    baselineValue: baselines[bestBaseline][contest.score] ?? 0,
    advantage: difference,
    interval: interval.every(Number.isFinite) ? interval : null,
    pValue: Number.isFinite(pValue) ? pValue : 1,
    outcomes: contest.strategy.length,
    independentOutcomes: independentOutcomes || 0,
    variants,
    ...(profit && { profit }),
  };
  if (standing === 'too short' || standing === 'worse') return { edgeTest, edgeReason: standing };
  if (profit?.profitable === false) return { edgeTest, edgeReason: 'loses after costs' };
  return standing === 'better' ? { edgeTest } : { edgeTest, edgeReason: standing };
}

/** Compounding can turn a positive mean return into a loss, or into ruin. */
function isProfitable({ profits, simulation }: TradingResult): boolean {
  const growth = simulation?.excessReturns.reduce((wealth, daily) => wealth * (1 + daily), 1) ?? Infinity;
  return mean(profits) > 0 && growth > 1 && simulation?.ruinedOn === undefined;
}

/** The admitted decisions decide. While they are too few, the test of all the decisions is shown, and cannot pass. */
function discountRevisedData(
  whole: Finding,
  handler: SignalHandler,
  admitted: ScoredDecision[],
  variants: number,
): Finding {
  const scoring = scoreDecisions(handler, admitted);
  const finding = scoring && testScoring(scoring, variants);
  if (!finding || finding.edgeReason === 'too short')
    return { ...whole, edgeReason: whole.edgeReason ?? 'on revised data only' };
  const edgeTest = { ...finding.edgeTest, from: admitted[0].asOf };
  const leadsOnRevisedData = finding.edgeReason === 'no better' && !whole.edgeReason;
  return leadsOnRevisedData ? { edgeTest, edgeReason: 'on revised data only' } : { ...finding, edgeTest };
}

/** A vendor that has no new price may send the old one again. Nobody could trade at it, and its catching up is easy to predict. */
async function testOnMovingPrices(
  { data, portfolios }: Decided,
  decisions: ScoredDecision[],
  variants: number,
): Promise<Finding | undefined> {
  const moving = withoutRepeatedCloses(data);
  const scoring = moving && scoreDecisions(await createSignalHandler({ data: moving, portfolios }), decisions);
  return scoring && testScoring(scoring, variants);
}
