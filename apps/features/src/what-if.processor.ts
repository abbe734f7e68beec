import { parseDay } from '@leadline/domain';
import { Cache, RunInputs, ThreadPool, type JobResult, type Processor, type Task } from '@leadline/pipeline';
import { Injectable } from '@nestjs/common';

/** Decides on a day, with and without some supposed releases. */
@Injectable()
export class WhatIfProcessor implements Processor<'whatif'> {
  constructor(
    private readonly cache: Cache,
    private readonly pool: ThreadPool,
    private readonly inputs: RunInputs,
  ) {}

  async process({ run, payload: { asOf, set = {} } }: Task<'whatif'>): Promise<JobResult<'whatif'>> {
    const { walk, segments } = await this.inputs.walkForward(run);
    const fits = await this.cache.loadFits(segments[segments.length - 1]);
    return { output: await this.pool.run('whatIf', walk, fits, parseDay(asOf), set) };
  }
}
