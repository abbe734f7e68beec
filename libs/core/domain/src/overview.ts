import type { Backtest, Scorecard } from './backtest';
import type { RunStatus } from './run';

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

/** The last live run that ended by itself. */
export interface LastRun {
  id: string;
  status: RunStatus;
  error: string | null;
  createdAt: string;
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
