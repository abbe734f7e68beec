import type { Pin, Run, Store } from '@leadline/store';
import type { FeatureSet, Fits, Segment, WalkForward } from '@leadline/strategy';
import { portfoliosKey, type Cache, type Chunk } from './cache';
import { pinnedHistories, requirePlan } from './pinned';
import type { ThreadPool } from './threads/thread-pool';

/** All that a run's last task needs of the tasks before it. */
export interface RunData {
  pin: Pin;
  segments: Segment[];
  walk: WalkForward;
}

/** Gathers, for a task, what the tasks that it waited for left in the cache. */
export class RunInputs {
  constructor(
    private readonly store: Store,
    private readonly cache: Cache,
    private readonly pool: ThreadPool,
  ) {}

  /** A chunk's feature tables, with the observations from which to make any frame that was too large to store. */
  async features(run: Run, chunk: Chunk): Promise<FeatureSet> {
    const { setup, pin } = requirePlan(run);
    const [tables] = await this.cache.features.require([chunk.features]);
    return { ...tables, setup, histories: await pinnedHistories(this.store, pin) };
  }

  /** Ends a strategy's last training task: the fitted models answer for each of their dates. */
  async storePredictions(features: FeatureSet, refits: (Segment & Fits)[]): Promise<void> {
    const predictions = await this.pool.run('predictSegments', features.setup, features, refits);
    await this.cache.predictions.put(refits.map(({ key }, at) => [key, predictions[at]]));
  }

  async walkForward(run: Run): Promise<RunData> {
    const { setup, pin } = requirePlan(run);
    const { signal } = setup.strategy;
    const histories = await pinnedHistories(this.store, pin);
    const segments = await this.pool.run('planRefits', setup, histories, pin);
    const predictions = await this.cache.predictions.require(segments.map(({ key }) => key));
    const solved =
      signal.type === 'allocation'
        ? await this.cache.portfolios.require(segments.map((segment) => portfoliosKey(segment, signal)))
        : [];
    const portfolios = new Map(solved.flatMap((choices) => [...choices]));
    return { pin, segments, walk: { setup, histories, segments: predictions, portfolios } };
  }
}
