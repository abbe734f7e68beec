import type { Backtest, Scorecard } from './backtest';
import type { StrategyEntry } from './desk';
import type { Pause } from './event';
import type { RunStatus } from './run';
import type { Signal } from './signal';

/** A strategy has the first of these that applies. */
export const STRATEGY_STATES = [
  'broken',
  'paused',
  'waiting',
  'failed',
  'new',
  'retracted',
  'expired',
  'current',
] as const;

export type StrategyView = StrategyEntry & {
  state: (typeof STRATEGY_STATES)[number];
  /** Why it is broken, paused, waiting, failed or retracted. */
  reason: string | null;
  /** The one with the latest decision date, even if it has expired or is retracted. */
  signal: Signal | null;
  /** The one for the decision date before that. */
  previous: Signal | null;
  expired: boolean;
  pause: Pause | null;
  /** The last live run that ended by itself. */
  lastRun: { id: string; status: RunStatus; error: string | null; createdAt: string } | null;
};

export interface StrategyBoard {
  today: string;
  /** True when `today` is a past day that the server was told to use. */
  clockSet: boolean;
  strategies: StrategyView[];
  next: string | null;
}

export interface BacktestSummary extends Scorecard {
  run: string;
  strategy: string;
  finishedAt: string;
  /** The dates that were asked for. */
  from: string | null;
  to: string | null;
  simulated: boolean;
}

export interface StoredBacktest extends Backtest {
  run: string;
  finishedAt: string;
  /** The strategy's file has changed since. */
  outdated: boolean;
}

export interface FeedView {
  name: string;
  /** Null when the file is broken. */
  source: string | null;
  description: string | null;
  simulated: boolean;
  /** What is wrong with the file. */
  error: string | null;
  series: number;
  staleSeries: number;
  lastRelease: string | null;
}
