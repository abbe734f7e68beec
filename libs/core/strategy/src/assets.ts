import type { SeriesInfo } from '@leadline/domain';
import type { ResolvedStrategy } from './compiled-strategy';
import type { Strategy } from './schema';

/** Looks up a strategy's assets: those that it lists, or else those of the series that are in the feed it names. */
export function resolveAssets(strategy: Strategy, series: Pick<SeriesInfo, 'name' | 'feed'>[]): ResolvedStrategy {
  const { assets = [] } = strategy;
  if (Array.isArray(assets)) return { strategy, assets };
  const names = series.filter(({ feed }) => feed === assets.feed).map(({ name }) => name);
  return { strategy, assets: names.sort() };
}
