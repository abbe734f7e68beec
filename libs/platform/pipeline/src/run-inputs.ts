import type { Pin, Run, Store } from '@leadline/store';
import {
  listOutputKeys,
  loadOutputs,
  signalNeeds,
  trainModel,
  type NetworkTrainer,
  type Segment,
  type WalkForward,
} from '@leadline/strategy';
import type { Cache } from './cache';
import type { TrainingPayload } from './jobs';
import { pinnedHistories, requirePlan } from './pinned';
import type { ThreadPool } from './threads/thread-pool';
import { loadStrategySeries } from './upstream';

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

  /** Does a training task on the pool's threads. A service that trains networks says where their epochs run. */
  async train(run: Run, payload: TrainingPayload, networks?: NetworkTrainer): Promise<void> {
    const { store, cache, pool } = this;
    const { setup, pin } = requirePlan(run);
    const [tables] = await cache.features.require([payload.features]);
    // The observations make again any frame that was too large to store.
    const features = { ...tables, setup, histories: await pinnedHistories(store, pin) };
    await trainModel(payload, features, cache, {
      fitModel: (...args) => pool.run('fitModel', ...args),
      predictModel: (...args) => pool.run('predictModel', ...args),
      networks,
    });
  }

  async walkForward(run: Run): Promise<RunData> {
    const { setup, pin } = requirePlan(run);
    const histories = await pinnedHistories(this.store, pin);
    const segments = await this.pool.run('planRefits', setup, histories, pin);
    const outputs = await loadOutputs(this.cache, listOutputKeys(segments));
    const solved = await this.cache.portfolios.require(segments.flatMap((segment) => segment.portfolios ?? []));
    const portfolios = new Map(solved.flatMap((choices) => [...choices]));
    const made = signalNeeds(setup.strategy.signal).hasAssets ? await loadStrategySeries(this.store, pin) : [];
    const upstreamDecisions = new Map([...made].map(([name, { decisions }]) => [name, decisions]));
    return {
      pin,
      segments,
      walk: { setup, histories, dates: segments.map(({ dates }) => dates), outputs, portfolios, upstreamDecisions },
    };
  }
}
