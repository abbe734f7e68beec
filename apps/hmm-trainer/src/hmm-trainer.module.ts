import { featuresOf, planOf, Platform, predictChunk, type Chunk, type Task } from '@leadline/pipeline';
import { Module, type OnApplicationBootstrap } from '@nestjs/common';

@Module({})
export class HmmTrainerModule implements OnApplicationBootstrap {
  constructor(private readonly platform: Platform) {}

  onApplicationBootstrap(): void {
    this.platform.serve('hmm-trainer', (task) => this.train(task));
  }

  private async train({ run, payload }: Task): Promise<object> {
    const { numerics, cache } = this.platform;
    const chunk = payload as Chunk;
    const { setup } = planOf(run);
    const { regime, network } = setup.strategy;
    if (!regime) return {};

    const features = await featuresOf(this.platform, run, chunk);
    const refits = await cache.fitsOf(chunk.segments);
    const unfitted = refits.filter((refit) => !refit.regime);
    const fits = await numerics.run(
      'fitRegimes',
      setup,
      regime,
      features,
      unfitted.map(({ dates }) => dates[0]),
    );
    await cache.regimes.put(unfitted.map((refit, at) => [refit.modelKey, (refit.regime = fits[at])]));
    if (!network) await predictChunk(this.platform, setup, features, refits);
    return {};
  }
}
