import { dayAt, parseDay, Refusal } from '@leadline/domain';
import {
  Cache,
  loadOwnRows,
  RunInputs,
  ThreadPool,
  withVerdictTerms,
  type JobResult,
  type Processor,
  type Task,
} from '@leadline/pipeline';
import { Store } from '@leadline/store';
import { checkLag } from '@leadline/strategy';
import { WorkspaceSource } from '@leadline/workspace';
import { Injectable } from '@nestjs/common';
import { describeMoves, findMovedDecisions } from './moved-decisions';

const LAGS_NAMED = 5;

/** Makes every decision of a walk forward, and scores them. */
@Injectable()
export class BacktestProcessor implements Processor<'backtest'> {
  constructor(
    private readonly store: Store,
    private readonly cache: Cache,
    private readonly pool: ThreadPool,
    private readonly inputs: RunInputs,
    private readonly workspace: WorkspaceSource,
  ) {}

  async process({ run, payload: { from } }: Task<'backtest'>): Promise<JobResult<'backtest'>> {
    const { walk, segments } = await this.inputs.walkForward(run);
    const fits = await this.cache.loadFits(segments[segments.length - 1]);
    const live = await this.store.signals.onTime(walk.setup.strategy.name);
    const ownRows = await loadOwnRows(this.store, this.pool, this.inputs, run);
    const judged = await withVerdictTerms({ ...walk, ownRows }, this.store, this.workspace);
    const backtest = await this.pool.run('runBacktest', judged, {
      from: from === undefined ? -Infinity : parseDay(from),
      knownBy: dayAt(new Date()),
      fits,
      live,
    });
    if (backtest.decisions.length === 0)
      throw new Refusal(
        `no decision could be made: ${backtest.gaps.at(-1)?.reason ?? 'there is no decision date in that range'}`,
      );
    const moved = await findMovedDecisions(this.store, run, backtest.decisions, from);
    const shortLags = [...walk.histories.values()].flatMap((history) => checkLag(history) ?? []).slice(0, LAGS_NAMED);
    return { output: { ...backtest, moved, warnings: [...describeMoves(moved), ...shortLags, ...backtest.warnings] } };
  }
}
