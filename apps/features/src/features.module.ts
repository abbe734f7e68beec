import { pinnedHistories, planOf, Platform, type Chunk, type Task } from '@leadline/pipeline';
import { Module, type OnApplicationBootstrap } from '@nestjs/common';

@Module({})
export class FeaturesModule implements OnApplicationBootstrap {
  constructor(private readonly platform: Platform) {}

  onApplicationBootstrap(): void {
    this.platform.serve('features', (task) => this.compute(task));
  }

  private async compute({ run, payload }: Task): Promise<object> {
    const { store, numerics, cache } = this.platform;
    const { features, segments } = payload as Chunk;
    const { setup, pin } = planOf(run);
    const dates = segments.flatMap((segment) => segment.dates);
    const { frames, blocked } = await numerics.run('computeFeatures', setup, await pinnedHistories(store, pin), dates);
    await cache.features.put([[features, { frames, blocked }]]);
    return {};
  }
}
