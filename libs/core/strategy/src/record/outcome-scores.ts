import { formatDay, type OutcomeScores } from '@leadline/domain';
import { compileStrategy, type ResolvedStrategy } from '../compiled-strategy';
import { hashJson } from '../hash';
import type { Scoring } from '../signals/kind';
import { identifyVariant } from './variants';

/** The figures behind the edge test, kept with a backtest so that it can be paired with another. */
export function listOutcomeScores(setup: ResolvedStrategy, { contest }: Scoring): OutcomeScores {
  const { score, metric, overlap, periodsPerYear, dates, strategy } = contest;
  const target = compileStrategy(setup).signalTarget;
  // An estimate that learns a log change has its errors in logs, which are on another scale than the level's.
  const isInLogs = score === 'mse' && target !== undefined && 'learn' in target && target.learn === 'logChange';
  return {
    // Any two records of daily returns can be compared, whatever they trade.
    basis: metric === 'sharpe' ? 'returns' : hashJson(score, identifyVariant(setup)?.question ?? null, isInLogs),
    metric,
    overlap,
    periodsPerYear,
    dates: Array.from(dates, formatDay),
    values: Array.from(strategy),
  };
}
