import { pinnedHistories, planOf, type Platform } from '@leadline/pipeline';
import type { Pin, Run } from '@leadline/store';
import type { Segment, Walk } from '@leadline/strategy';

/** All that the earlier stages left for a run. */
export interface RunData {
  run: Run;
  pin: Pin;
  segments: Segment[];
  walk: Walk;
}

export async function loadRunData({ store, numerics, cache }: Platform, run: Run): Promise<RunData> {
  const { setup, pin } = planOf(run);
  const histories = await pinnedHistories(store, pin);
  const segments = await numerics.run('segmentsOf', setup, histories, pin);
  return {
    run,
    pin,
    segments,
    walk: { setup, histories, segments: await cache.predictions.require(segments.map(({ key }) => key)) },
  };
}
