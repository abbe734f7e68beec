import { didYouMean, isRefusal, type Feed, type MissingData } from '@leadline/domain';
import type { Store } from '@leadline/store';
import { compileStrategy, type ResolvedStrategy } from '@leadline/strategy';
import type { WorkspaceSource } from '@leadline/workspace';

interface Sources {
  store: Store;
  workspace: WorkspaceSource;
}

/** The series without which a strategy cannot decide. */
export function requiredSeries(setup: ResolvedStrategy): string[] {
  const { optional } = setup.strategy;
  return [...compileStrategy(setup).requiredSeries, ...setup.assets.filter((asset) => !optional.includes(asset))];
}

/** What a strategy needs that is not among the `stored` series, and how to get it. */
export async function findMissingData(
  setup: ResolvedStrategy,
  stored: string[],
  sources: Sources,
): Promise<MissingData | undefined> {
  const { assets } = setup.strategy;
  if (assets && !Array.isArray(assets) && setup.assets.length === 0) {
    const remedy = (await adviseOnLoading(sources, [assets.feed])) ?? '';
    return { series: [], remedy, reason: `waiting for data: the feed ${assets.feed} has no series. ${remedy}`.trim() };
  }
  const series = requiredSeries(setup).filter((name) => !stored.includes(name));
  if (series.length === 0) return undefined;
  const known = [...stored, ...compileStrategy(setup).features.keys()];
  const remedy = (await adviseOnSeries(series, sources)) ?? didYouMean(series[0], known).trim();
  return { series, remedy, reason: `waiting for data: ${series.join(', ')}. ${remedy}`.trim() };
}

/** Says how to get series that are not stored. It has no advice for a name that no feed is expected to bring. */
export async function adviseOnSeries(missing: string[], sources: Sources): Promise<string | undefined> {
  const { store, workspace } = sources;
  const held = await store.feeds.quarantine.heldSeries(missing);
  if (held.length > 0)
    return `${held.join(', ')} ${held.length === 1 ? 'is' : 'are'} in quarantine. \`leadline quarantine\` lists what is held, to release or drop.`;

  const names = await workspace.feedNames();
  for (const name of names) {
    const feed = await readFeed(workspace, name);
    if (!feed || !missing.some((series) => Object.hasOwn(feed.series, series))) continue;
    const advice = feed.whenMissing ?? `feeds/${name}.yaml lists this, but its source did not hold it.`;
    return (
      (await adviseOnLoading(sources, [name])) ?? `${advice} Once it is there, \`leadline ingest ${name}\` loads it.`
    );
  }
  // A feed need not list its series, so any that has not been loaded may hold these.
  return adviseOnLoading(sources, names);
}

/** Names the first of the feeds that has failed or has never been loaded. A push feed cannot be fetched. */
async function adviseOnLoading({ store, workspace }: Sources, feeds: string[]): Promise<string | undefined> {
  for (const { feed, failed, lastAttemptAt } of await store.feeds.statuses(feeds)) {
    if (failed) return `The last load of the feed ${feed} failed, and \`leadline feed status\` says why.`;
    const source = lastAttemptAt === null ? (await readFeed(workspace, feed))?.source : undefined;
    if (source && source !== 'push') return `The feed ${feed} has not been loaded yet. \`leadline ingest\` loads it.`;
  }
  return undefined;
}

async function readFeed(workspace: WorkspaceSource, name: string): Promise<Feed | undefined> {
  try {
    return await workspace.feed(name);
  } catch (error) {
    if (isRefusal(error)) return undefined;
    throw error;
  }
}
