import type { SignalKind } from '../kind';
import { ContractHistory, positionInstrument } from './contracts';
import { decidePositions } from './rule';
import { scorePositions } from './score';
import { LOTS, PositionAccount } from './trade';

export const positionSignal: SignalKind<'position'> = (settings, { data }) => {
  const target = data.compiled.signalTarget;
  if (target?.type !== 'settlement') throw new Error('a position signal needs a settlement target');
  const instrument = positionInstrument(target, settings.quotes);
  return {
    decide: (predictions) => decidePositions(settings, instrument, data, predictions),
    score: (decisions) => scorePositions(settings, instrument, data, decisions),
    trade: (decisions, { snapshot, until }) =>
      new PositionAccount(settings, new ContractHistory(instrument, snapshot), decisions, until).follow(
        decisions.map(({ side }) => LOTS[side]),
      ),
  };
};
