import { RunInputs, ThreadPool, type JobResult, type Processor, type Task } from '@leadline/pipeline';
import { Injectable } from '@nestjs/common';

/** Gives one date's decision from a run whose later data was replaced by noise, for an audit to compare. */
@Injectable()
export class ScrambledProcessor implements Processor<'scrambled'> {
  constructor(
    private readonly pool: ThreadPool,
    private readonly inputs: RunInputs,
  ) {}

  async process({ run, payload }: Task<'scrambled'>): Promise<JobResult<'scrambled'>> {
    const { walk } = await this.inputs.walkForward(run);
    const decisions = await this.pool.run('makeDecisions', walk);
    return { output: { decision: decisions.find(({ asOf }) => asOf === payload.asOf) ?? null } };
  }
}
