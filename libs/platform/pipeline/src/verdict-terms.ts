import { isRefusal, type SeriesInfo } from '@leadline/domain';
import type { Store } from '@leadline/store';
import {
  compileStrategy,
  identifyVariant,
  strategySchema,
  upstreamSetup,
  type VerdictTerms,
  type WalkForward,
} from '@leadline/strategy';
import type { WorkspaceSource } from '@leadline/workspace';

/** Counts the walk's definition among those tried, and gives the walk with all that its verdict must allow for. */
export async function withVerdictTerms(
  walk: WalkForward,
  store: Store,
  workspace: WorkspaceSource,
): Promise<WalkForward> {
  const counts = [await recordVariant(walk, store)];
  for (const { strategy } of walk.setup.upstream ?? []) {
    const variant = identifyVariant(upstreamSetup(walk.setup, strategy.name));
    if (variant) counts.push(await store.variants.count(variant.question));
  }
  // Another strategy's series is in no feed.
  const series = [...walk.histories.values()].filter(({ feed }) => feed !== '');
  const terms = { variantsTried: Math.max(...counts), revised: await readRevised(series, workspace) };
  return { ...walk, terms };
}

async function recordVariant({ setup, outputs }: WalkForward, { variants }: Store): Promise<number> {
  const variant = identifyVariant(setup);
  const saidNothing = ({ name }: { name: string }): boolean => !outputs.get(name)?.some(({ made }) => made.length > 0);
  if (!variant || compileStrategy(setup).source.models.some(saidNothing)) return 1;
  // A store from before variants were counted has only its runs to tell what was tried.
  const runs = (await variants.count()) === 0 ? await variants.scoredRuns() : [];
  const earlier = runs.flatMap(({ definition: { name, ...keys }, assets }) => {
    const { data } = strategySchema.safeParse(keys);
    return (data && identifyVariant({ strategy: { ...data, name: String(name) }, assets })) ?? [];
  });
  await variants.add([...earlier, variant]);
  return variants.count(variant.question);
}

/** What the feeds' files say of these series. */
export async function readRevised(series: SeriesInfo[], workspace: WorkspaceSource): Promise<VerdictTerms['revised']> {
  const revised: VerdictTerms['revised'] = {};
  for (const feedName of new Set(series.map(({ feed }) => feed))) {
    // A feed whose file is gone or broken vouches for nothing.
    const feed = await workspace.feed(feedName).catch((error: unknown) => {
      if (!isRefusal(error)) throw error;
    });
    const settings = new Map(Object.entries(feed?.series ?? {}));
    for (const { name } of series.filter((each) => each.feed === feedName))
      revised[name] = settings.get(name)?.revised ?? feed?.revised;
  }
  return revised;
}
