import { pinnedHistories, planOf, type Platform } from '@leadline/pipeline';
import type { Pin, Run } from '@leadline/store';
import type { Segment, WalkForward } from '@leadline/strategy';
import { portfoliosOf } from './portfolios';

/** All that the earlier stages left for a run. */
export interface RunData {
  run: Run;
  pin: Pin;
  segments: Segment[];
  walk: WalkForward;
}

export async function loadRunData(platform: Platform, run: Run): Promise<RunData> {
  const { store, numerics, cache } = platform;
  const { setup, pin } = planOf(run);
  const histories = await pinnedHistories(store, pin);
  const segments = await numerics.run('planRefits', setup, histories, pin);
  const predictions = await cache.predictions.require(segments.map(({ key }) => key));
  const portfolios = await portfoliosOf(platform, setup, histories, segments);
  return { run, pin, segments, walk: { setup, histories, segments: predictions, portfolios } };
}
