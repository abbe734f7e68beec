import { dayAt, Refusal, type Backtest } from '@leadline/domain';
import { RunInputs, ThreadPool, type JobResult, type Processor, type Task } from '@leadline/pipeline';
import { Store } from '@leadline/store';
import { Injectable } from '@nestjs/common';

/** Lists all that is behind a finished backtest's scores. */
@Injectable()
export class TablesProcessor implements Processor<'tables'> {
  constructor(
    private readonly store: Store,
    private readonly pool: ThreadPool,
    private readonly inputs: RunInputs,
  ) {}

  async process({ run, payload }: Task<'tables'>): Promise<JobResult<'tables'>> {
    const backtest = await this.store.runs.find(payload.backtest);
    if (backtest?.request.kind !== 'backtest' || backtest.status !== 'done' || !backtest.finishedAt)
      throw new Refusal(`run ${payload.backtest} is not a finished backtest`);
    const [{ decisions }] = (await this.store.runs.readOutputs(backtest)) as Backtest[];
    const { walk } = await this.inputs.walkForward(run);
    return { output: await this.pool.run('tabulateBacktest', walk, decisions, dayAt(backtest.finishedAt)) };
  }
}
