import type { SignalKind } from '../kind';
import { decideRegimes } from './rule';
import { scoreRegimes } from './score';

export const regimeSignal: SignalKind<'regime'> = (settings, { data }) => ({
  decide: (predictions) => decideRegimes(settings, predictions),
  score: (decisions) => scoreRegimes(settings, data, decisions),
});
