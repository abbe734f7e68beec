import { formatDay, type Day, type Decision, type Gap, type Scorecard, type Scores } from '@leadline/domain';
import { testEdge } from '@leadline/evaluation';
import type { Histories } from '@leadline/series';
import type { Prediction, Predictions } from '../predictions';
import { compileStrategy, type ResolvedStrategy } from '../compiled-strategy';
import { createSignalHandler } from '../signals/registry';
import { PointInTimeData } from '../point-in-time-data';
import { mapValues } from '../signals/decisions';
import type { Scoring, SignalHandler } from '../signals/kind';
import type { Choices } from '../signals/allocation/tobin';
import { dateOnOrAfter } from '../schedule';
import { isUnfit } from '../unfit';

/** A run's predictions and the data behind them. */
export interface WalkForward {
  setup: ResolvedStrategy;
  histories: Histories;
  segments: Predictions[];
  /** An allocation's portfolios, where they have been solved already. */
  portfolios?: Choices;
}

export interface Decided {
  data: PointInTimeData;
  rule: SignalHandler;
  predictions: Prediction[];
  decisions: Decision[];
  missed: [date: Day, reason: string][];
}

/** Backtests and live runs both decide through this. Scores will see what was known by `knownBy`. */
export async function decide({ setup, histories, segments, portfolios }: WalkForward, knownBy: Day): Promise<Decided> {
  const data = new PointInTimeData(setup, histories, knownBy);
  const rule = await createSignalHandler({ data, portfolios });
  const predictions = segments.flatMap(({ made }) => made);
  const missed = segments.flatMap((segment) => segment.missed);
  const decisions = rule.decide(predictions).filter((decision, at): decision is Decision => {
    if (isUnfit(decision)) missed.push([predictions[at].date, decision.reason]);
    return !isUnfit(decision);
  });
  return { data, rule, predictions, decisions, missed: missed.sort(([a], [b]) => a - b) };
}

export async function decisionsOf(walk: WalkForward): Promise<Decision[]> {
  return (await decide(walk, -Infinity)).decisions;
}

export function gapsOf({ strategy }: ResolvedStrategy, missed: Decided['missed']): Gap[] {
  const gaps: Gap[] = [];
  missed.forEach(([date, reason], at) => {
    const open = gaps.at(-1);
    const continues = open?.reason === reason && dateOnOrAfter(strategy.decide.every, missed[at - 1][0] + 1) === date;
    if (continues) Object.assign(open, { to: formatDay(date), dates: open.dates + 1 });
    else gaps.push({ from: formatDay(date), to: formatDay(date), dates: 1, reason });
  });
  return gaps;
}

export function scoreOf(rule: SignalHandler, decisions: Decision[]): Scoring | undefined {
  return decisions.length === 0 ? undefined : rule.score(decisions);
}

const definedOnly = (scores: Scores): Scores => mapValues(scores, (score) => (Number.isFinite(score) ? score : null));

export function buildScorecard({ strategy }: ResolvedStrategy, scoring: Scoring | undefined): Scorecard {
  if (!scoring) return { scores: {}, baselines: {}, edge: 'unproven', edgeTest: null };
  const { scores, baselines, contest } = scoring;
  const { variants } = strategy.evaluate;
  const { proven, bestBaseline, difference, interval, pValue, independentOutcomes } = testEdge({
    ...contest,
    variants,
  });
  return {
    scores: definedOnly(scores),
    baselines: mapValues(baselines, definedOnly),
    edge: proven ? 'proven' : 'unproven',
    edgeTest: {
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
    },
  };
}

export function isSimulated({ setup, histories }: WalkForward): boolean {
  return compileStrategy(setup).inputSeries.some((name) => histories.get(name)?.simulated);
}
