import { describe, expect, it } from 'vitest';
import { economy } from './economy.fixture';
import { backtest, simulatedHistories } from './walk.fixture';

const REGIME = `
decide: { every: month, from: 1985-01-01 }
refit: { every: year }
features: { a: A, b: B }
regime: { inputs: [a, b], states: [recession, expansion], restarts: 3 }`;

const CASES = {
  regime: (seed: number, planted: boolean) =>
    backtest(
      `${REGIME}\nsignal: { type: regime, state: recession }\nevaluate: { reference: REC }`,
      economy(seed, { depth: planted ? 2 : 0 }),
      '2019-12-31',
    ),

  allocation: (seed: number, planted: boolean) =>
    backtest(
      `${REGIME.replace('1985', '1995')}\nassets: [STOCKS, BONDS]\nsignal: { type: allocation, state: recession, window: 1200, excessReturnFloor: 0.001 }`,
      economy(seed, { depth: 3, marketsFollow: planted }),
      '2019-11-30',
      ['STOCKS', 'BONDS'],
    ),

  forecast: (seed: number, planted: boolean) =>
    backtest(
      `
decide: { every: month, from: 1985-01-01 }
refit: { every: year }
features: { recent: 'rolling_mean(A, 2)', fell: B < -1 }
network: { target: { type: next, of: fell }, inputs: [recent], epochs: 30, learningRate: 0.05, seeds: 2 }
signal: { type: forecast }`,
      economy(seed, { depth: planted ? 2 : 0 }),
      '2019-11-30',
    ),

  position: (seed: number, planted: boolean) =>
    backtest(
      `
decide: { every: week, from: 2005-01-01 }
refit: { every: year }
features: { basis: log(CS_FFA_1Q / CS_SPOT) }
network: { target: { type: settlement, price: CS_FFA_1Q, spot: CS_SPOT, contract: quarter+1 }, inputs: [basis], type: modular, topology: 2, hidden: [2], epochs: 10, seeds: 2 }
signal: { type: position }`,
      simulatedHistories(seed, { ffaMispricing: planted ? 0.9 : 0 }),
      '2022-06-30',
    ),

  ranking(seed: number, planted: boolean) {
    const histories = simulatedHistories(seed, { momentum: planted ? 0.7 : 0 }).filter(({ name }) =>
      name.startsWith('SIM_EQUITY'),
    );
    return backtest(
      `
decide: { every: week, from: 2012-01-01 }
refit: { every: year }
assets: { feed: test }
features: { own: 100 * returns(asset), relative: own - cross_mean(own) }
network: { target: { type: rank }, inputs: [relative], type: lstm, hidden: [4], steps: 15, epochs: 2, batchSize: 96, seeds: 1, window: 1200 }
signal: { type: ranking }`,
      histories,
      '2022-06-30',
      histories.map(({ name }) => name),
    );
  },
};

describe.each(Object.entries(CASES))('a %s strategy', (_, run) => {
  it('proves a planted signal', async () => {
    const { edge, edgeTest } = await run(1, true);
    expect(edge, JSON.stringify(edgeTest)).toBe('proven');
  });

  it('proves nothing on the same data without it', async () => {
    const { edge, edgeTest } = await run(1, false);
    expect(edgeTest!.outcomes).toBeGreaterThan(100);
    expect(edge).toBe('unproven');
  });
});
