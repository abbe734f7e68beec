import { allocationSignal } from './allocation';
import { estimateSignal } from './estimate';
import { forecastSignal } from './forecast';
import { holdingsSignal } from './holdings';
import type { SignalContext, SignalHandler, SignalKind } from './kind';
import { positionSignal } from './position';
import { rankingSignal } from './ranking';
import { regimeSignal } from './regime';
import type { SignalRule } from './schema';

/** A type that the schema allows and that is missing here does not compile. */
const SIGNAL_KINDS: { [Type in SignalRule['type']]: SignalKind<Type> } = {
  regime: regimeSignal,
  forecast: forecastSignal,
  estimate: estimateSignal,
  allocation: allocationSignal,
  position: positionSignal,
  ranking: rankingSignal,
  holdings: holdingsSignal,
};

export async function createSignalHandler(context: SignalContext): Promise<SignalHandler> {
  const { signal } = context.data.setup.strategy;
  const kind = SIGNAL_KINDS[signal.type] as SignalKind<SignalRule['type']>;
  return kind(signal, context);
}
