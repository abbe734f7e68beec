import { didYouMean, isRefusal, type Feed, type MissingData, type SeriesInfo } from '@leadline/domain';
import type { Store } from '@leadline/store';
import { compileStrategy, listRequiredSeries, type ResolvedStrategy } from '@leadline/strategy';
import type { WorkspaceSource } from '@leadline/workspace';

interface Sources {
  store: Store;
  workspace: WorkspaceSource;
}

/** The series that strategies may read. Those of a feed whose file is deleted stay stored, for the signals that read them. */
export async function seriesInUse({ store, workspace }: Sources): Promise<SeriesInfo[]> {
  const feeds = new Set(await workspace.feedNames());
  return (await store.series.all()).filter(({ feed }) => feeds.has(feed));
}

/** What a strategy needs that is not among the `stored` series, and how to get it. */
export async function findMissingData(
  setup: ResolvedStrategy,
  stored: string[],
  sources: Sources,
): Promise<MissingData | undefined> {
  for (const read of setup.upstream ?? []) {
    // Assets that come from a feed which has no series are missing too, though no name stands for them.
    const missing = read.assets.length === 0 && read.strategy.assets && (await findMissingData(read, stored, sources));
    if (missing) return missing;
  }
  const { assets, optional } = setup.strategy;
  const feed = assets && !Array.isArray(assets) ? assets.feed : undefined;
  const feeds = await sources.workspace.feedNames();
  // An asset whose first history is in quarantine is still one of its feed's, and no portfolio is made without it.
  const held =
    feed !== undefined && feeds.includes(feed)
      ? await sources.store.feeds.quarantine.list({ feed, status: 'held' })
      : [];
  const heldAssets = held.map((entry) => entry.series).filter((name) => !optional.includes(name));
  if (feed !== undefined && setup.assets.length + heldAssets.length === 0) {
    const remedy = feeds.includes(feed)
      ? ((await adviseOnLoading(sources, [feed])) ?? '')
      : `There is no feeds/${feed}.yaml.${didYouMean(feed, feeds)}`;
    return { series: [], remedy, reason: `waiting for data: the feed ${feed} has no series. ${remedy}`.trim() };
  }
  const isStored = new Set(stored);
  const wanted = setup.assets.length > 0 || feed === undefined ? listRequiredSeries(setup) : [];
  const series = [...new Set([...wanted, ...heldAssets.sort()])].filter((name) => !isStored.has(name));
  if (series.length === 0) return undefined;
  const known = [...stored, ...compileStrategy(setup).features.keys()];
  const remedy =
    (await adviseOnSeries(series, sources)) ??
    (didYouMean(series[0], known).trim() || (await adviseOnStrategy(series[0], sources)));
  return { series, remedy, reason: `waiting for data: ${series.join(', ')}. ${remedy}`.trim() };
}

/** A name with a dot in it may be meant for the series of a strategy that does not exist. */
async function adviseOnStrategy(series: string, { workspace }: Sources): Promise<string> {
  const owner = series.split('.')[0];
  if (owner === series) return '';
  const names = (await workspace.strategies()).map(({ name }) => name);
  return `No feed holds ${series}, and there is no strategy ${owner}.${didYouMean(owner, names)}`;
}

/** Names those of the series that have something in quarantine. */
export async function adviseOnQuarantine(names: string[], store: Store): Promise<string | undefined> {
  const held = await store.feeds.quarantine.heldSeries(names);
  if (held.length === 0) return undefined;
  return `${held.join(', ')} ${held.length === 1 ? 'is' : 'are'} in quarantine. \`leadline quarantine\` lists what is held, to release or drop.`;
}

/** Says how to get series that are not in use. It has no advice for a name that no feed is expected to bring. */
export async function adviseOnSeries(missing: string[], sources: Sources): Promise<string | undefined> {
  const { store, workspace } = sources;
  const held = await adviseOnQuarantine(missing, store);
  if (held !== undefined) return held;

  const names = await workspace.feedNames();
  const former = (await store.series.find(missing)).at(0);
  if (former) {
    return names.includes(former.feed)
      ? `${former.name} was taken out of the feed ${former.feed} when that was restated.`
      : `${former.name} came from the feed ${former.feed}, and feeds/${former.feed}.yaml has been deleted.`;
  }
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
