import { scrambleAfter, type Histories } from '@leadline/series';
import type { Pin, Run, Store } from '@leadline/store';
import type { ResolvedStrategy } from '@leadline/strategy';

/** The strategy and pin of a run that is past its planning task. */
export function requirePlan({ id, strategy, pin }: Run): { setup: ResolvedStrategy; pin: Pin } {
  if (!strategy || !pin) throw new Error(`run ${id} has no plan`);
  return { setup: { strategy, assets: pin.assets }, pin };
}

/** The observations that a pin allows. Every stage reads them through this. */
export async function pinnedHistories(store: Store, pin: Pin): Promise<Histories> {
  const histories = await store.series.histories(pin.series, pin.ledger);
  const day = pin.scrambleAfter;
  return day === undefined
    ? histories
    : new Map([...histories].map(([name, history], seed) => [name, scrambleAfter(history, day, seed)]));
}
