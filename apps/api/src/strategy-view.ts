import type { Pause, Signal, StrategyEntry, StrategyView } from '@leadline/domain';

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

export function strategyViewOf(entry: StrategyEntry, facts: Facts, today: string): StrategyView {
  const expired = facts.signal !== null && today > facts.signal.validUntil;
  const [state, reason] = stateOf(entry.error, facts, expired);
  return { ...entry, state, reason, expired, ...facts };
}
