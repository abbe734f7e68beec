import { allocateRows, historyWithoutWithdrawn, replaceOrExtend, countSurvivors, withLoad } from '@leadline/series';
import type { Rows } from '@leadline/series';
import type { LedgerWriter, NewBatch } from '@leadline/store';
import { BatchWriter } from './batch-writer';
import type { Outcome } from './load-context';

/**
 * Appends a batch that gives each series the history that it would have had without the withdrawn ones.
 * Runs pinned before it go on seeing what they saw.
 */
export async function setWithdrawn(
  context: { ledger: LedgerWriter; outcome: Outcome },
  { feed, id, isWithdrawn }: { feed: string; id: number; isWithdrawn: boolean },
): Promise<void> {
  const { ledger, outcome } = context;
  if (!(await ledger.markWithdrawn(id, isWithdrawn))) return;
  const kind = isWithdrawn ? 'withdrawal' : 'restoration';
  const batch: NewBatch = { feed, kind, source: `batch ${id}`, hash: '', read: 0 };
  const writer = new BatchWriter(context, [batch]);
  const stillRetired: string[] = [];
  let survivors = 0;
  for (const { retired, ...current } of await ledger.seriesIn(id)) {
    const loads = await ledger.listLoads(current.name);
    const wanted = historyWithoutWithdrawn(current, loads);
    const rowsUpTo = (end: number): Rows => loads.slice(0, end).reduce<Rows>(withLoad, allocateRows(0));
    const stored = { ...current, ...rowsUpTo(loads.length) };
    const settings = { ...current, frequency: wanted.frequency, simulated: wanted.simulated };
    const change = isWithdrawn ? 'withdrawn' : 'restored';
    const plan = { ...replaceOrExtend(stored, wanted), change } as const;
    writer.add(batch, { settings, plan }, wanted);
    if (retired) stillRetired.push(current.name);

    const place = loads.findIndex(({ batchId }) => batchId === id);
    if (isWithdrawn) survivors += countSurvivors(loads[place].rows, rowsUpTo(place), wanted);
  }
  await writer.commit();
  await ledger.retire(stillRetired);
  for (const entry of await ledger.quarantine.releasedIn(id)) {
    await ledger.quarantine.update([entry.id], { status: isWithdrawn ? 'held' : 'released' });
    // What the source brought after the release is judged again beside the history without it.
    await ledger.forgetSources(feed, [entry.source]);
  }
  if (survivors > 0)
    outcome.warnings.push(
      `${survivors} of batch ${id}'s values stay in force, because later batches brought them too. If they are wrong, withdraw those as well`,
    );
}

/** Puts released entries back in quarantine, by withdrawing the batches that they made. */
export async function undoReleases(
  context: { ledger: LedgerWriter; outcome: Outcome },
  feed: string,
  ids: number[],
): Promise<void> {
  const entries = await context.ledger.quarantine.find(ids);
  for (const { batchId } of entries.filter((entry) => entry.feed === feed && entry.status === 'released').reverse())
    if (batchId !== null) await setWithdrawn(context, { feed, id: batchId, isWithdrawn: true });
}
