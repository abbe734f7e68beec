import type { Study } from '@leadline/domain';
import { pinnedHistories, planOf, type Platform, type Task } from '@leadline/pipeline';
import { fitNetworks } from '@leadline/strategy';
import { PopulationTrainer } from './population-trainer';
import type { conclude, prepare } from './study.worker';
import { pooledTrainer } from './workshop';

/** Leaves nothing in the cache, so no model that has peeked can reach a signal. */
export async function runStudy({ store, numerics, cache }: Platform, task: Task): Promise<{ output: Study }> {
  const { setup, pin } = planOf(task.run);
  const material = { setup, histories: await pinnedHistories(store, pin), date: pin.to };
  const plan = await numerics.runIn<typeof prepare>('study', 'prepare', [material]);
  const strategy = { ...setup.strategy, search: { ...setup.strategy.search, enabled: true, network: plan.search } };
  const trainer = new PopulationTrainer(numerics, 'cpu', cache.members, `${task.run.id}.`, task);
  const fits = await fitNetworks(strategy, plan.drafts, pooledTrainer(numerics, trainer));
  const output = await numerics.runIn<typeof conclude>('study', 'conclude', [material, plan, fits]);
  await cache.members.removePrefixed(task.run.id);
  return { output };
}
