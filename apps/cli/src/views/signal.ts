import { describeCall, type Decision, type Signal } from '@leadline/domain';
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
  const orders = orderTable(signal);
  const note = signal.type === 'allocation' && signal.note ? `\n  ${signal.note}` : '';
  return `${signal.strategy} as of ${signal.asOf} (${remarks.filter(Boolean).join(', ')})\n  ${signal.summary}${note}${describeInputs(signal)}${orders && `\n\n${orders}`}`;
}

/** Every leg of a holdings decision. Its summary names only the largest. */
function orderTable(decision: Decision): string {
  if (decision.type !== 'holdings' || decision.legs.length === 0) return '';
  return table(
    ['asset', 'contract', 'order', 'change', 'lots', 'price', 'price date'],
    decision.legs.map(({ asset, contract, action, rolledFrom, change, lots, price, priceDate }) => [
      asset,
      contract,
      rolledFrom === undefined ? action : `${action}, from ${rolledFrom}`,
      change,
      lots,
      String(price),
      priceDate,
    ]),
  );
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
