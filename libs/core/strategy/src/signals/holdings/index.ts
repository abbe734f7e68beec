import { readMarket } from '../../trading/market';
import type { SignalKind } from '../kind';
import { decideHoldings } from './rule';
import { scoreHoldings, tradeHoldings } from './score';

export const holdingsSignal: SignalKind<'holdings'> = (settings, { data }) => ({
  decide: (predictions) => decideHoldings(settings, data, predictions),
  score: (decisions) => scoreHoldings(settings, data, decisions),
  trade: (decisions, view) =>
    tradeHoldings(settings, data, readMarket(view, data.setup.assets, settings.riskFree), decisions),
});
