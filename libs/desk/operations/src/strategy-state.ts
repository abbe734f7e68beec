import type { Pause, Signal } from '@leadline/domain';
import type { Store } from '@leadline/store';
import type { StrategyEntry } from '@leadline/strategy';
import type { StrategyView } from './contract';

interface Facts {
  signal: Signal | null;
  previous: Signal | null;
  pause: Pause | null;
  lastRun: StrategyView['lastRun'];
}

function stateOf(
  error: string | undefined,
  { signal, pause, lastRun }: Facts,
  expired: boolean,
): [StrategyView['state'], string | null] {
  if (error !== undefined) return ['broken', error];
  if (pause) return ['paused', pause.reason];
  if (lastRun?.status === 'waiting' || lastRun?.status === 'failed') return [lastRun.status, lastRun.error];
  if (!signal) return ['new', null];
  if (signal.retraction) return ['retracted', signal.retraction.reason];
  return [expired ? 'expired' : 'current', null];
}

function strategyViewOf(entry: StrategyEntry, facts: Facts, today: string): StrategyView {
  const expired = facts.signal !== null && today > facts.signal.validUntil;
  const [state, reason] = stateOf(entry.error, facts, expired);
  return { ...entry, state, reason, expired, ...facts };
}

export async function strategyViews(store: Store, entries: StrategyEntry[], today: string): Promise<StrategyView[]> {
  const names = entries.map(({ name }) => name);
  const [signals, pauses, lastRuns] = await Promise.all([
    store.signals.newest(),
    store.signals.pauses(),
    store.runHistory.lastLive(names),
  ]);
  const previous = await store.signals.previous(signals.filter(({ strategy }) => names.includes(strategy)));
  return entries.map((entry) => {
    const own = <Item extends { strategy: string }>(items: Item[]): Item | null =>
      items.find(({ strategy }) => strategy === entry.name) ?? null;
    const lastRun = lastRuns.get(entry.name) ?? null;
    return strategyViewOf(entry, { signal: own(signals), previous: own(previous), pause: own(pauses), lastRun }, today);
  });
}
