import { isRefusal } from '@leadline/domain';
import type { Store } from '@leadline/store';
import {
  compileStrategy,
  identifyVariant,
  strategySchema,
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
  const terms = { variantsTried: await recordVariant(walk, store), revised: await readRevised(walk, workspace) };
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

async function readRevised({ histories }: WalkForward, workspace: WorkspaceSource): Promise<VerdictTerms['revised']> {
  const series = [...histories.values()];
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
