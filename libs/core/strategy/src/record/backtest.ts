import { formatDay, type Backtest, type Day, type Decision, type Signal } from '@leadline/domain';
import { mean } from '@leadline/evaluation';
import { countUpTo, SOURCE, type History } from '@leadline/series';
import { compileStrategy } from '../compiled-strategy';
import type { Fits } from '../predictions';
import { decisionDays } from '../signals/decisions';
import { tradingExhibits } from '../trading/exhibits';
import { isUnfit } from '../unfit';
import { scoreLiveRecord } from './live-record';
import { modelExhibits } from './model-exhibits';
import { scoreModels } from './model-scores';
import { listOutcomeScores } from './outcome-scores';
import { checkPointInTime } from './provenance';
import { findTopic } from './topic';
import { reachVerdict, scoreDecisions } from './verdict';
import { countVariants, decide, findGaps, isSimulated, type Decided, type WalkForward } from './walk-forward';

export interface BacktestOptions {
  /** Only crops: the decisions before it are made all the same. */
  from: Day;
  knownBy: Day;
  /** Those of the last refit. */
  fits: Fits;
  /** Signals that were published on time, with their corrections, in order. */
  live: Signal[];
}

export async function runBacktest(
  walk: WalkForward,
  { from, knownBy, fits, live }: BacktestOptions,
): Promise<Backtest> {
  const { setup, histories } = walk;
  const decided = await decide(walk, knownBy);
  const isWanted = ({ asOf }: Decision): boolean => from === -Infinity || asOf >= formatDay(from);
  const decisions = decided.decisions.filter(isWanted);
  const variants = countVariants(walk);
  const { isPointInTime, revisedSeries } = checkPointInTime(decided.data, decisions, walk.terms?.revised);
  const { card, scoring, warnings } = await reachVerdict(decided, decisions, { variants, isPointInTime });
  const simulation = scoring?.trading?.simulation;
  const ruinedOn = simulation?.ruinedOn;
  if (ruinedOn !== undefined) warnings.push(`the portfolio lost all its wealth on ${formatDay(ruinedOn)}`);
  const dates = decisionDays(decisions);
  const inputs = decided.data.compiled.inputSeries.flatMap((name) => histories.get(name) ?? []);
  return {
    strategy: setup.strategy.name,
    simulated: isSimulated(walk),
    revisedSeries,
    topic: findTopic(decided.data),
    decisions,
    ...card,
    gaps: findGaps(
      setup,
      decided.missed.filter(([date]) => date >= from),
    ),
    refits: walk.outputs.size > 0 ? walk.dates.length : 0,
    trueVintageShare: mean(inputs.map((history) => trueVintageShare(history, dates))) || 0,
    seedSpread: scoring ? seedSpread(decided, isWanted, scoring.contest.score) : [],
    live: await scoreLiveRecord(decided, live, variants),
    outcomeScores: scoring && listOutcomeScores(setup, scoring),
    warnings: [...warnings, ...collectWarnings(walk)],
    exhibits: {
      ...scoring?.exhibits(),
      ...(simulation && tradingExhibits(simulation)),
      ...(walk.outputs.size > 0 && { models: await scoreModels(walk, decided, decisions, scoring) }),
      ...modelExhibits(walk, decided.data, decisions, fits),
    },
  };
}

/** The share of the dates that come on or after the series' first true vintage. */
function trueVintageShare({ releases, bases }: History, dates: Day[]): number {
  const first = releases.reduce(
    (earliest, release, row) => (bases[row] === SOURCE ? Math.min(earliest, release) : earliest),
    Infinity,
  );
  return 1 - countUpTo(dates, first - 1) / dates.length;
}

function seedSpread(
  { rule, predictions }: Decided,
  isWanted: (decision: Decision) => boolean,
  score: string,
): number[] {
  const seeds = predictions.reduce((most, { bySeed }) => Math.max(most, bySeed.length), 0);
  return Array.from({ length: seeds > 1 ? seeds : 0 }, (_, seed) => {
    const alone = rule.decide(
      predictions.map((prediction) => ({ ...prediction, values: prediction.bySeed[seed] ?? prediction.values })),
    );
    const decisions = alone.filter((decision): decision is Decision => !isUnfit(decision) && isWanted(decision));
    return scoreDecisions(rule, decisions)?.scores[score] ?? NaN;
  });
}

function collectWarnings({ setup, histories, dates, outputs }: WalkForward): string[] {
  const counts = new Map<string, number>();
  for (const [model, refits] of outputs) {
    const own = refits
      .flatMap(({ warnings }) => warnings)
      .map((text) => (outputs.size > 1 ? `${model}: ${text}` : text));
    for (const warning of own) counts.set(warning, (counts.get(warning) ?? 0) + 1);
  }
  const warnings = [...counts]
    .sort(([, a], [, b]) => b - a)
    .slice(0, 10)
    .map(([warning, count]) => `${warning} (${count} of ${dates.length} refits)`);
  const { signal, evaluate } = setup.strategy;
  if (signal.type === 'regime' && evaluate.reference === undefined && !compileStrategy(setup).signalTarget)
    warnings.push('nothing is scored, because evaluate.reference names no series');
  const absent = compileStrategy(setup).allSeries.filter((name) => !histories.has(name));
  if (absent.length > 0) warnings.push(`ran without ${absent.join(', ')}, which no feed holds`);
  return warnings;
}
