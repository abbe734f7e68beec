import { toDecision, type Decision } from '@leadline/domain';
import type { Context } from '../context';
import { findBacktest } from './find-backtest';

const RECENT = 60;

/** A published decision takes the place of the backtest's for its date, and a correction that of the signal before it. */
export async function listRecentDecisions(
  context: Pick<Context, 'store' | 'caller'>,
  strategy: string,
): Promise<Decision[]> {
  const { runHistory, signals } = context.store;
  const id = await runHistory.lastFullBacktest(strategy);
  const backtested = id === undefined ? [] : (await findBacktest(context, id)).result.decisions.slice(-RECENT);
  const published = (await signals.page({ strategy, limit: RECENT })).signals.filter(({ retraction }) => !retraction);
  const byDate = new Map([...backtested, ...published.reverse().map(toDecision)].map((each) => [each.asOf, each]));
  return [...byDate.values()].sort((a, b) => a.asOf.localeCompare(b.asOf)).slice(-RECENT);
}
