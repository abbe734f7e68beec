import type { Decision, Signal } from '@leadline/domain';
import { format, table } from '../output';

/** A decision in a few words. */
export function callOf(decision: Decision): string {
  switch (decision.type) {
    case 'regime':
      return `${decision.state} (${Object.entries(decision.probabilities)
        .map(([state, probability]) => `${state} ${probability.toFixed(3)}`)
        .join(', ')})`;
    case 'forecast':
      return `probability ${decision.probability.toFixed(3)}`;
    case 'allocation':
      return `${decision.stance} (probability ${decision.probability.toFixed(3)}, cash ${Math.round(decision.weights.cash * 100)}%)`;
    case 'position':
      return `${decision.side} ${decision.contract} at ${format(decision.price)}`;
    case 'ranking': {
      const order = Object.keys(decision.ranks).sort((a, b) => decision.ranks[a] - decision.ranks[b]);
      return (order.length > 4 ? [...order.slice(0, 3), '...'] : order).join(' > ');
    }
  }
}

export function describeSignal(signal: Signal, isNew: boolean): string {
  const remarks = [
    `signal ${signal.id}`,
    !isNew && 'already published',
    signal.corrects && `corrects ${signal.corrects}`,
    signal.expiredAtPublication && 'expired',
    signal.retraction && `RETRACTED: ${signal.retraction.reason}`,
  ];
  const note = signal.type === 'allocation' && signal.note ? `\n  ${signal.note}` : '';
  return `${signal.strategy} as of ${signal.asOf} (${remarks.filter(Boolean).join(', ')})\n  ${signal.summary}${note}`;
}

export function signalTable(signals: Signal[]): string {
  return table(
    ['strategy', 'as of', 'valid until', 'call', 'edge', 'data', 'id'],
    signals.map((signal) => [
      signal.strategy,
      signal.asOf,
      signal.validUntil,
      signal.retraction ? `RETRACTED (was ${callOf(signal)})` : callOf(signal),
      signal.edge,
      signal.simulated ? 'SIMULATED' : 'real',
      signal.id,
    ]),
  );
}
