import { Refusal, type Backtest } from '@leadline/domain';
import type { Pin } from '@leadline/store';
import type { Strategy } from '@leadline/strategy';
import type { Context } from '../context';
import { findRun, viewRun } from '../runs/view-run';

export interface FinishedBacktest {
  id: string;
  /** The definition as it was when the backtest ran. */
  strategy: Strategy;
  pin: Pin;
  finishedAt: string;
  result: Backtest;
}

export async function findBacktest(context: Pick<Context, 'store' | 'caller'>, id: string): Promise<FinishedBacktest> {
  const run = await findRun(context, id);
  const { request, strategy, pin } = run;
  const { result, finishedAt } = await viewRun<'backtest'>(context, run);
  if (request.kind !== 'backtest' || !strategy || !pin || !result || !finishedAt)
    throw new Refusal(`Run ${id} is not a finished backtest`);
  return { id, strategy, pin, finishedAt, result };
}
