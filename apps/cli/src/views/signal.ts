import { describeCall, type Signal } from '@leadline/domain';
import { table } from '../output';

const INPUTS_SHOWN = 4;

export function describeSignal(signal: Signal, isNew: boolean): string {
  const remarks = [
    `signal ${signal.id}`,
    !isNew && 'already published',
    signal.corrects && `corrects ${signal.corrects}`,
    signal.knownOn && `on the data of ${signal.knownOn}`,
    signal.replacedBy && `REPLACED by ${signal.replacedBy}`,
    signal.expiredAtPublication && 'expired',
    signal.retraction && `RETRACTED: ${signal.retraction.reason}`,
  ];
  const note = signal.type === 'allocation' && signal.note ? `\n  ${signal.note}` : '';
  return `${signal.strategy} as of ${signal.asOf} (${remarks.filter(Boolean).join(', ')})\n  ${signal.summary}${note}${describeInputs(signal)}`;
}

/** The oldest inputs, which say how current the signal is. */
function describeInputs({ inputs = [] }: Signal): string {
  const oldest = inputs.toSorted((a, b) => Number(b.overdue) - Number(a.overdue) || b.ageDays - a.ageDays);
  const shown = oldest
    .slice(0, INPUTS_SHOWN)
    .map(({ series, ageDays, overdue }) => `${series} ${ageDays}d${overdue ? ' (overdue)' : ''}`);
  const more = inputs.length > INPUTS_SHOWN ? [`and ${inputs.length - INPUTS_SHOWN} more`] : [];
  return inputs.length === 0 ? '' : `\n  Age of its data: ${[...shown, ...more].join(', ')}`;
}

/** The call, marked where nobody should act on it. */
function describeStandingCall(signal: Signal): string {
  const call = describeCall(signal, signal.topic);
  if (signal.retraction) return `RETRACTED (was ${call})`;
  if (signal.replacedBy) return `REPLACED by ${signal.replacedBy} (was ${call})`;
  return signal.tradable === false ? `NOT TRADABLE: ${call}` : call;
}

export function signalTable(signals: Signal[]): string {
  return table(
    ['strategy', 'as of', 'valid until', 'call', 'edge', 'data', 'id'],
    signals.map((signal) => [
      signal.strategy,
      signal.asOf,
      signal.validUntil,
      describeStandingCall(signal),
      signal.edgeReason ? `${signal.edge} (${signal.edgeReason})` : signal.edge,
      signal.simulated ? 'SIMULATED' : 'real',
      signal.id,
    ]),
  );
}
