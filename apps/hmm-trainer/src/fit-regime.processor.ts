import { RunInputs, type JobResult, type Processor, type Task } from '@leadline/pipeline';
import { Injectable } from '@nestjs/common';

/** Fits a regime model on some refit dates, and predicts with it. */
@Injectable()
export class FitRegimeProcessor implements Processor<'fit-regime'> {
  constructor(private readonly inputs: RunInputs) {}

  async process({ run, payload }: Task<'fit-regime'>): Promise<JobResult<'fit-regime'>> {
    await this.inputs.train(run, payload);
    return {};
  }
}
