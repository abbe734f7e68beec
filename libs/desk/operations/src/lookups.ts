import { listFeedSeries, resolveStrategy } from '@leadline/strategy';
// Finds what a request names. What lies outside the caller's scope is reported as missing.
import { didYouMean, inScope, NotFound, type SeriesSummary, type Signal } from '@leadline/domain';
import { clockToday } from '@leadline/runtime';
import type { Context } from './context';

export async function findSignal({ store, caller }: Pick<Context, 'store' | 'caller'>, id: string): Promise<Signal> {
  const signal = await store.signals.find(id);
  if (!signal || !inScope(caller.scope, signal.strategy)) throw new NotFound(`There is no signal ${id}`);
  return signal;
}

export async function strategyNames({ workspace }: Pick<Context, 'workspace'>): Promise<string[]> {
  return (await workspace.strategies()).map(({ name }) => name);
}

/** A misspelt name would match nothing, and nobody would be told. */
export async function requireStrategies(
  { workspace }: Pick<Context, 'workspace'>,
  names: string[] = [],
): Promise<void> {
  if (names.length === 0) return;
  const known = await strategyNames({ workspace });
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new NotFound(`There is no strategy ${unknown}.${didYouMean(unknown, known)}`);
}

/** A key with a scope sees only the series that its strategies read, since data is often licensed. */
export async function visibleSeries({ store, workspace, settings, caller }: Context): Promise<SeriesSummary[]> {
  const feeds = new Set(await workspace.feedNames());
  const all = (await store.series.summaries(clockToday(settings))).map((series) =>
    feeds.has(series.feed) ? series : { ...series, feedDeleted: true },
  );
  if (caller.scope === null) return all;
  const strategies = await workspace.strategies();
  const read = strategies.flatMap(({ name, definition }) =>
    definition && inScope(caller.scope, name)
      ? listFeedSeries(resolveStrategy(definition, { series: all, strategies }), 'allSeries')
      : [],
  );
  const visible = new Set(read);
  return all.filter(({ name }) => visible.has(name));
}
