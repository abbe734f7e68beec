import { Cache, RunInputs, ThreadPool, type JobResult, type Processor, type Task } from '@leadline/pipeline';
import { fitNetworks } from '@leadline/strategy';
import { Injectable } from '@nestjs/common';
import { pooledTrainer } from './pooled-trainer';
import { PopulationTrainer } from './population-trainer';

/** Trains a network's ensemble on each of a chunk's refit dates that has none in the cache, and predicts with it. */
@Injectable()
export class FitNetworkProcessor implements Processor<'fit-network'> {
  constructor(
    private readonly cache: Cache,
    private readonly pool: ThreadPool,
    private readonly inputs: RunInputs,
  ) {}

  /** The epochs run on `trainingPool`, and all else on the process's own threads. */
  async process(
    task: Task<'fit-network'> | Task<'fit-network-cuda'>,
    trainingPool = this.pool,
  ): Promise<JobResult<'fit-network'>> {
    const { cache, pool, inputs } = this;
    const chunk = task.payload;
    const features = await inputs.features(task.run, chunk);
    const { strategy } = features.setup;
    if (!strategy.network) return {};

    const unfitted = (await cache.fitsOf(chunk.segments)).filter((refit) => !refit.network);
    const trainer = new PopulationTrainer(trainingPool, strategy.network.device, cache.members, chunk.features, task);
    const starts = await pool.run('draftNetworks', features.setup, strategy.network, features, unfitted);
    const fits = await fitNetworks(strategy, starts, pooledTrainer(pool, trainer));
    await cache.networks.put(unfitted.map((refit, at) => [refit.modelKey, fits[at]]));
    // Two workers may have had this job, and two GPUs do not train the same weights, so the stored ones are read back.
    await inputs.storePredictions(features, await cache.fitsOf(chunk.segments));
    return {};
  }
}
