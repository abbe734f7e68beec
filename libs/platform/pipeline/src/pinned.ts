import type { Day, Signal } from '@leadline/domain';
import { scrambleAfter, type Histories } from '@leadline/series';
import type { Pin, Run, Store } from '@leadline/store';
import {
  dateHistory,
  DecisionCalendar,
  signalNeeds,
  type DatedHistory,
  type Publication,
  type ResolvedStrategy,
  type Strategy,
} from '@leadline/strategy';
import { loadStrategyHistories } from './upstream';

/** The strategy and pin of a run that is past its planning task. */
export function requirePlan({ id, strategy, pin }: Run): { setup: ResolvedStrategy; pin: Pin } {
  if (!strategy || !pin) throw new Error(`run ${id} has no plan`);
  const { reads, strategies: upstream } = pin.upstream ?? {};
  return { setup: { strategy, assets: pin.assets, reads, upstream }, pin };
}

/** The pin behind a signal, given that of its run. A correction saw its own date's corrected values. */
export function signalPin(pin: Pin, { knownOn }: Pick<Signal, 'knownOn'>): Pin {
  return knownOn === undefined ? pin : { ...pin, correctedBefore: pin.to + 1 };
}

type DataPin = Pick<Pin, 'ledger' | 'series' | 'calendar' | 'correctedBefore' | 'scrambleAfter' | 'upstream'>;

/** Each series that a pin allows, dated by its strategy's cutoffs and signals. */
export async function datedHistories(store: Store, pin: DataPin): Promise<DatedHistory[]> {
  const stored = [...(await store.series.histories(pin.series, pin.ledger)).values()];
  if (!pin.calendar) return stored.map((history) => ({ history, corrections: new Map() }));
  const { strategy, decide, lastSignal, readers = [] } = pin.calendar;
  const publications: Publication[] = [];
  for (const name of [strategy, ...readers])
    publications.push(...(await store.arrivals.publications(name, lastSignal)));
  const calendar = new DecisionCalendar(decide, publications);
  return [...stored, ...(await loadStrategyHistories(store, pin))].map((history) =>
    dateHistory(history, calendar, pin.correctedBefore ?? -Infinity),
  );
}

/** The observations that a pin allows. Every stage reads them through this. */
export async function pinnedHistories(store: Store, pin: DataPin): Promise<Histories> {
  const day = pin.scrambleAfter;
  return new Map(
    (await datedHistories(store, pin)).map(({ history }, seed) => [
      history.name,
      day === undefined ? history : scrambleAfter(history, day, seed),
    ]),
  );
}

/** Where a walk must start to reach one date's decision: at that date, unless it depends on the decisions before it. */
export function firstDateNeeded({ signal }: Strategy, date: Day): Day | undefined {
  return signalNeeds(signal).remembers ? undefined : date;
}
