import { differencesBetween, type StoredBacktest } from '@leadline/domain';
import { listFeedSeries, resolveStrategy } from '@leadline/strategy';
import type { Context } from '../context';
import type { FinishedBacktest } from './find-backtest';

/** What has changed since a backtest ran, so that running it again could give another result. */
export async function findChangesSince(
  { store, workspace }: Pick<Context, 'store' | 'workspace'>,
  { strategy, pin }: FinishedBacktest,
): Promise<Pick<StoredBacktest, 'outdated' | 'definitionChanged' | 'changedSeries'>> {
  const strategies = await workspace.strategies();
  const definitionChanged = [strategy, ...(pin.upstream?.strategies ?? []).map((each) => each.strategy)].some(
    (then) => differencesBetween(then, strategies.find(({ name }) => name === then.name)?.definition).length > 0,
  );

  // These include series that the backtest ran without, and assets that have joined its feed since.
  const read = listFeedSeries(resolveStrategy(strategy, { series: await store.series.all(), strategies }), 'allSeries');
  const loaded = (await store.series.lastChanges(read)).filter(({ batch }) => batch > pin.ledger);
  // A change of settings, or a series' removal, comes with no load.
  const storedByName = new Map((await store.series.find(read)).map((series) => [series.name, series]));
  const reset = pin.series.filter((series) => differencesBetween(series, storedByName.get(series.name)).length > 0);
  const changedSeries = [...new Set([...loaded, ...reset].map(({ name }) => name))].sort();
  return { outdated: definitionChanged || changedSeries.length > 0, definitionChanged, changedSeries };
}
