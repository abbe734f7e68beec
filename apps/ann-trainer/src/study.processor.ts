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
import { fitNetworks } from '@leadline/strategy';
import { Injectable } from '@nestjs/common';
import { pooledTrainer } from './pooled-trainer';
import { PopulationTrainer } from './population-trainer';
import type { conclude, prepare } from './study.worker';

/** Follows a study's own protocol. It leaves no model in the cache, so none that has peeked can reach a signal. */
@Injectable()
export class StudyProcessor implements Processor<'study'> {
  constructor(
    private readonly store: Store,
    private readonly cache: Cache,
    private readonly pool: ThreadPool,
  ) {}

  async process(task: Task<'study'>): Promise<JobResult<'study'>> {
    const { store, cache, pool } = this;
    const { setup, pin } = requirePlan(task.run);
    const material = { setup, histories: await pinnedHistories(store, pin), date: pin.to };
    const plan = await pool.runIn<typeof prepare>('study', 'prepare', [material]);
    const trainer = new PopulationTrainer(pool, 'cpu', cache.members, `${task.run.id}.`, task);
    const fits = await fitNetworks(
      { name: 'network', seed: setup.strategy.seed },
      plan.search,
      plan.drafts,
      pooledTrainer(pool, trainer),
    );
    return { output: await pool.runIn<typeof conclude>('study', 'conclude', [material, plan, fits]) };
  }
}
