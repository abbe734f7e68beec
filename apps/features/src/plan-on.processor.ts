import { Planner, type JobResult, type Processor, type Task } from '@leadline/pipeline';
import { Injectable } from '@nestjs/common';

/** Adds a run's next tasks, once a strategy that it reads has its series. */
@Injectable()
export class PlanOnProcessor implements Processor<'plan-on'> {
  constructor(private readonly planner: Planner) {}

  async process({ run, payload }: Task<'plan-on'>): Promise<JobResult<'plan-on'>> {
    return { plan: await this.planner.planOn(run, payload) };
  }
}
