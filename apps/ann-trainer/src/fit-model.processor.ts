import { Cache, RunInputs, ThreadPool, type JobResult, type Processor, type Task } from '@leadline/pipeline';
import { Injectable } from '@nestjs/common';
import { pooledTrainer } from './pooled-trainer';
import { PopulationTrainer } from './population-trainer';

/** Fits any model but a regime model on some refit dates, and predicts with it. */
@Injectable()
export class FitModelProcessor implements Processor<'fit-model'> {
  constructor(
    private readonly cache: Cache,
    private readonly pool: ThreadPool,
    private readonly inputs: RunInputs,
  ) {}

  /** A network's epochs run on `gpuThread` if there is one, and all else on the process's own threads. */
  async process(
    task: Task<'fit-model'> | Task<'fit-model-cuda'>,
    gpuThread?: ThreadPool,
  ): Promise<JobResult<'fit-model'>> {
    const { cache, pool, inputs } = this;
    const { run, payload } = task;
    const trainer = new PopulationTrainer(
      gpuThread ?? pool,
      gpuThread ? 'cuda' : 'cpu',
      cache.members,
      payload.features,
      task,
    );
    await inputs.train(run, payload, pooledTrainer(pool, trainer));
    return {};
  }
}
