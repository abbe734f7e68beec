import type { Run } from '@leadline/store';
import type { FeatureSet } from '@leadline/strategy';
import type { Chunk } from './cache';
import { pinnedHistories, planOf } from './pinned';
import type { Platform } from './platform';

/** What the features stage stored for a chunk, with the observations for the frames that it left out. */
export async function featuresOf({ store, cache }: Platform, run: Run, chunk: Chunk): Promise<FeatureSet> {
  const { setup, pin } = planOf(run);
  const [tables] = await cache.features.require([chunk.features]);
  return { ...tables, setup, histories: await pinnedHistories(store, pin) };
}
