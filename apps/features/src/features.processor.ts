import {
  Cache,
  pinnedHistories,
  requirePlan,
  ThreadPool,
  type JobResult,
  type Processor,
  type Task,
} from '@leadline/pipeline';
import { Store } from '@leadline/store';
import { Injectable } from '@nestjs/common';

/** Evaluates a strategy's expressions as they stood on each of a chunk's decision dates. */
@Injectable()
export class FeaturesProcessor implements Processor<'features'> {
  constructor(
    private readonly store: Store,
    private readonly cache: Cache,
    private readonly pool: ThreadPool,
  ) {}

  async process({ run, payload }: Task<'features'>): Promise<JobResult<'features'>> {
    const { setup, pin } = requirePlan(run);
    const histories = await pinnedHistories(this.store, pin);
    const { frames } = await this.pool.run('computeFeatures', setup, histories, payload.dates);
    await this.cache.features.put([[payload.features, { frames }]]);
    return {};
  }
}
