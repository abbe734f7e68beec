import { readMarket } from '../../trading/market';
import type { SignalKind } from '../kind';
import { decideAllocations } from './rule';
import { scoreAllocations, tradeAllocations } from './score';
import { loadOptimiser, Portfolios } from './tobin';

export const allocationSignal: SignalKind<'allocation'> = async (settings, { data, portfolios: solved }) => {
  const optimiser = await loadOptimiser();
  const portfolios = new Portfolios(settings, data, optimiser, solved);
  return {
    decide: (predictions) => decideAllocations(settings, portfolios, predictions),
    score: (decisions) => scoreAllocations(settings, data, portfolios, optimiser, decisions),
    trade: (decisions, view) =>
      tradeAllocations(settings, readMarket(view, data.setup.assets, settings.riskFree), decisions),
  };
};
