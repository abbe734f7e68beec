import type { Pause, Signal, StrategyEntry, StrategyView } from '@leadline/domain';
import type { Store } from '@leadline/store';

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
  const [signals, pauses] = await Promise.all([store.signals.newest(), store.signals.pauses()]);
  const views = entries.map(async (entry) => {
    const signal = signals.find(({ strategy }) => strategy === entry.name) ?? null;
    const facts = {
      signal,
      previous: (signal && (await store.signals.previous(signal))) ?? null,
      pause: pauses.find(({ strategy }) => strategy === entry.name) ?? null,
      lastRun: await store.runHistory.lastLive(entry.name),
    };
    return strategyViewOf(entry, facts, today);
  });
  return Promise.all(views);
}
