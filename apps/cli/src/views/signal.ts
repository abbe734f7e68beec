import { describeCall, type Signal } from '@leadline/domain';
import { table } from '../output';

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
      signal.retraction ? `RETRACTED (was ${describeCall(signal, signal.topic)})` : describeCall(signal, signal.topic),
      signal.edgeReason ? `${signal.edge} (${signal.edgeReason})` : signal.edge,
      signal.simulated ? 'SIMULATED' : 'real',
      signal.id,
    ]),
  );
}
