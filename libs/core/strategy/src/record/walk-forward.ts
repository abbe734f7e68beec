import { formatDay, type Day, type Decision, type Gap } from '@leadline/domain';
import { compileStrategy, type ResolvedStrategy } from '../compiled-strategy';
import { predictSignal } from '../graph/signal-input';
import type { ModelWalk } from '../graph/walk';
import { PointInTimeData } from '../point-in-time-data';
import type { Prediction, Predictions } from '../predictions';
import { dateOnOrAfter } from '../schedule';
import type { Choices } from '../signals/allocation/tobin';
import type { SignalHandler } from '../signals/kind';
import { createSignalHandler } from '../signals/registry';
import { isUnfit } from '../unfit';

/** What the store and the feeds say about a strategy. It bears on the verdict, and never on a decision. */
export interface VerdictTerms {
  /** The distinct definitions that have been scored on the same question, this one included. */
  variantsTried: number;
  /** The feeds' `revised` settings, by series. */
  revised: Partial<Record<string, boolean>>;
}

/** A run's predictions and the data behind them. */
export interface WalkForward extends ModelWalk {
  /** An allocation's portfolios, where they have been solved already. */
  portfolios?: Choices;
  terms?: VerdictTerms;
}

export interface Decided {
  data: PointInTimeData;
  rule: SignalHandler;
  portfolios?: Choices;
  predictions: Prediction[];
  decisions: Decision[];
  missed: Predictions['missed'];
}

/** Backtests and live runs both decide through this. Scores will see what was known by `knownBy`. */
export async function decide(walk: WalkForward, knownBy: Day): Promise<Decided> {
  const { setup, histories, portfolios } = walk;
  const data = new PointInTimeData(setup, histories, knownBy);
  const rule = await createSignalHandler({ data, portfolios });
  const { made: predictions, missed } = predictSignal(walk);
  const decisions = rule.decide(predictions).filter((decision, at): decision is Decision => {
    if (isUnfit(decision)) missed.push([predictions[at].date, decision]);
    return !isUnfit(decision);
  });
  return { data, rule, portfolios, predictions, decisions, missed: missed.sort(([a], [b]) => a - b) };
}

export async function decisionsOf(walk: WalkForward): Promise<Decision[]> {
  return (await decide(walk, -Infinity)).decisions;
}

export function gapsOf({ strategy }: ResolvedStrategy, missed: Decided['missed']): Gap[] {
  const gaps: Gap[] = [];
  missed.forEach(([date, { reason }], at) => {
    const open = gaps.at(-1);
    const continues = open?.reason === reason && dateOnOrAfter(strategy.decide.every, missed[at - 1][0] + 1) === date;
    if (continues) Object.assign(open, { to: formatDay(date), dates: open.dates + 1 });
    else gaps.push({ from: formatDay(date), to: formatDay(date), dates: 1, reason });
  });
  return gaps;
}

/** How many variants the verdict allows for. */
export function countVariants({ setup, terms }: WalkForward): number {
  return Math.max(setup.strategy.evaluate.variants, terms?.variantsTried ?? 1);
}

/** Whether any series behind the decisions or their scores is simulated. */
export function isSimulated({ setup, histories }: Pick<WalkForward, 'setup' | 'histories'>): boolean {
  return compileStrategy(setup).allSeries.some((name) => histories.get(name)?.simulated);
}
