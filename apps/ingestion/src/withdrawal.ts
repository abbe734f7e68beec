import { allocateRows, historyWithoutWithdrawn, replaceOrExtend, survivorsOf, withLoad } from '@leadline/series';
import type { Rows } from '@leadline/series';
import type { LedgerWriter } from '@leadline/store';
import { BatchWriter, type Outcome } from './load-context';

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
  const batch = new BatchWriter(context, { feed, kind, source: `batch ${id}`, hash: '', read: 0 });
  let survivors = 0;
  for (const { retired, ...current } of await ledger.seriesIn(id)) {
    const loads = await ledger.loadsOf(current.name);
    const wanted = historyWithoutWithdrawn(current, loads);
    const rowsUpTo = (end: number): Rows => loads.slice(0, end).reduce<Rows>(withLoad, allocateRows(0));
    const stored = { ...current, ...rowsUpTo(loads.length) };
    const settings = { ...current, frequency: wanted.frequency, simulated: wanted.simulated };
    const change = isWithdrawn ? 'withdrawn' : 'restored';
    await batch.add([{ settings, stored, plan: { ...replaceOrExtend(stored, wanted), change } }]);
    if (retired) await ledger.retire([current.name]);

    const place = loads.findIndex(({ batchId }) => batchId === id);
    if (isWithdrawn) survivors += survivorsOf(loads[place].rows, rowsUpTo(place), wanted);
  }
  if (survivors > 0)
    outcome.warnings.push(
      `${survivors} of batch ${id}'s values stay in force, because later batches brought them too. If they are wrong, withdraw those as well`,
    );
}
