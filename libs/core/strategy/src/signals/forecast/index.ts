import type { SignalKind } from '../kind';
import { decideForecasts } from './rule';
import { scoreForecasts } from './score';

export const forecastSignal: SignalKind<'forecast'> = (_, { data }) => ({
  decide: decideForecasts,
  score: (decisions) => scoreForecasts(data, decisions),
});
