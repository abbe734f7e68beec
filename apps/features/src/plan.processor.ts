import { Planner, type JobResult, type Processor, type Task } from '@leadline/pipeline';
import { Injectable } from '@nestjs/common';

/** The first task of a strategy's run, which adds all the others. */
@Injectable()
export class PlanProcessor implements Processor<'plan'> {
  constructor(private readonly planner: Planner) {}

  async process({ run, payload }: Task<'plan'>): Promise<JobResult<'plan'>> {
    return { plan: await this.planner.plan(run, payload) };
  }
}
