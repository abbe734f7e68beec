import { featuresOf, Numerics, planOf, Platform, predictChunk, type Chunk, type Task } from '@leadline/pipeline';
import { fitNetworks } from '@leadline/strategy';
import { Module, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import { PopulationTrainer } from './population-trainer';
import { runStudy } from './run-study';
import { pooledTrainer } from './workshop';

@Module({})
export class AnnTrainerModule implements OnApplicationBootstrap, OnApplicationShutdown {
  /** TensorFlow owns the GPU from one thread. */
  private readonly cudaThread = new Numerics(1);

  constructor(private readonly platform: Platform) {}

  async onApplicationBootstrap(): Promise<void> {
    const { settings, logger, numerics } = this.platform;
    if (settings.cuda) {
      // TF32 would cost the agreement with the CPU engine. Native code sees only the main thread's environment.
      process.env.NVIDIA_TF32_OVERRIDE ??= '0';
      const device = await this.cudaThread.run('startCuda', settings.cuda === 'cpu');
      logger.info({ device }, 'serving the CUDA queue');
      this.platform.serve('ann-trainer-cuda', (task) => this.train(task, this.cudaThread), { concurrency: 1, device });
    }
    this.platform.serve('ann-trainer', (task) =>
      task.run.request.kind === 'study' ? runStudy(this.platform, task) : this.train(task, numerics),
    );
  }

  onApplicationShutdown(): Promise<void> {
    return this.cudaThread.close();
  }

  private async train(task: Task, pool: Numerics): Promise<object> {
    const { numerics, cache } = this.platform;
    const chunk = task.payload as Chunk;
    const { setup } = planOf(task.run);
    const { strategy } = setup;
    if (!strategy.network) return {};

    const features = await featuresOf(this.platform, task.run, chunk);
    const refits = await cache.fitsOf(chunk.segments);
    const unfitted = refits.filter((refit) => !refit.network);
    const trainer = new PopulationTrainer(pool, strategy.network.device, cache.members, chunk.features, task);
    const fits = await fitNetworks(
      strategy,
      await numerics.run('draftNetworks', setup, strategy.network, features, unfitted),
      pooledTrainer(numerics, trainer),
    );
    await cache.networks.put(unfitted.map((refit, at) => [refit.modelKey, fits[at]]));
    // Two workers may have had this job, and two GPUs do not train the same weights. The stored ones count.
    await predictChunk(this.platform, setup, features, await cache.fitsOf(chunk.segments));
    return {};
  }
}
