import type { FeatureSet, Fits, Segment, ResolvedStrategy } from '@leadline/strategy';
import type { Platform } from './platform';

/** The end of a strategy's last training stage: its models answer for each of their dates. */
export async function predictChunk(
  { numerics, cache }: Platform,
  setup: ResolvedStrategy,
  features: FeatureSet,
  refits: (Segment & Fits)[],
): Promise<void> {
  const predictions = await numerics.run('predictSegments', setup, features, refits);
  await cache.predictions.put(refits.map(({ key }, at) => [key, predictions[at]]));
}
