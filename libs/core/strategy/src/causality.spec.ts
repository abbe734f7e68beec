import { firstDayOf, formatDay, lastDayOf, parseDay, periodIndex, seededRandom } from '@leadline/domain';
import { filterRows, mergeRows, RowWriter, SOURCE, type History } from '@leadline/series';
import { revised, withAnotherFuture } from './futures.fixture';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { economy } from './economy.fixture';
import { latestSignal, type UnpublishedSignal } from './record/latest-signal';
import { makeDecisions } from './record/walk-forward';
import { planRefits } from './graph/segments';
import { byNameOf, simulatedHistories, strategyOf, walkOf } from './walk.fixture';

const REGIME = `
features: { a: A, b: 'mean(B, lag(A), EXTRA)' }
optional: [EXTRA]
regime: { inputs: [a, b], scale: { clip: 3 }, states: [low, high], restarts: 2 }`;

const STRATEGIES = {
  regime: `
decide: { every: month, from: 2001-01-01 }
refit: { every: quarter }${REGIME}
search: { regime: [{ covariance: [tied, diagonal] }] }
signal: { type: regime, state: low, enter: [{ above: 0.7, for: 2 }], exit: [{ below: 0.3, for: 2 }] }
evaluate: { reference: REC }`,
  forecast: `
decide: { every: week, from: 2001-01-01 }
refit: { every: year }
features: { a: A, b: quarterly_mean(B), fell: a < expanding_mean(a) }
network: { target: { type: next, of: fell }, inputs: [a, b], bins: { b: 3 }, hidden: [3], epochs: 2, seeds: 2, window: 200 }
signal: { type: forecast }`,
  allocation: `
decide: { every: month, from: 2001-01-01 }
refit: { every: year }
assets: [STOCKS, BONDS, NEWCOMER]
features: { a: A, fell: a < 0, rate: abs(B) }
regime: { inputs: [a], emission: categorical, bins: 3, states: 2, restarts: 2 }
network: { target: { type: next, of: fell }, inputs: [regime, a], hidden: [2], epochs: 2, seeds: 1 }
signal: { type: allocation, riskFree: rate, window: 100 }`,
  position: `
decide: { every: day, from: 2001-01-01 }
refit: { every: year }
features: { basis: CS_FFA_1Q - CS_SPOT, steel: 'logdiff(STEEL, 3)', a: A }
regime: { inputs: [a], states: [low, high], restarts: 2 }
network:
  target: { type: settlement, price: CS_FFA_1Q, spot: CS_SPOT, contract: quarter+1 }
  inputs: [basis, steel, regime.low]
  select: { withTarget: 0.01 }
  type: modular
  hidden: [2]
  epochs: 2
  seeds: 1
search: { network: [{ inputs: combinations }] }
signal: { type: position }`,
  holdings: `
decide: { every: week, from: 2001-01-01 }
instruments: { cape: { type: ffa, spot: CS_SPOT, contract: quarter+1, quotes: [null, CS_FFA_1Q] } }
assets: [STOCKS, cape, NEWCOMER]
signal: { type: holdings, from: 'sign(returns(asset, 20))', volatilityTarget: 0.1, band: 0.02 }`,
  ranking: `
decide: { every: day, from: 2001-01-01 }
refit: { every: year }
assets: [STOCKS, BONDS, SIM_PROPERTY, NEWCOMER]
features: { own: returns(asset), others: cross_mean(own) }
network: { target: { type: rank, horizon: 5 }, inputs: [own, others], type: lstm, hidden: [2], steps: 3, epochs: 1, seeds: 1, decode: tuned }
signal: { type: ranking }`,
};

const [FROM, TO] = [parseDay('2001-03-01'), parseDay('2003-01-31')];

const simulated = simulatedHistories(1).filter(({ name }) =>
  ['CS_SPOT', 'CS_FFA_1Q', 'STEEL', 'SIM_PROPERTY'].includes(name),
);

function world(seed: number): History[] {
  const random = seededRandom(seed);
  const histories = [
    ...economy(seed, { from: 1990, to: 2004, marketsFrom: 1999 }),
    ...simulated.map((history) => ({ ...history, ...filterRows(history, (row) => history.periods[row] < TO + 300) })),
  ];
  return histories.map((history) => revised(history, random, -Infinity, history.frequency === 'daily' ? 0.003 : 0.2));
}

describe.each(Object.entries(STRATEGIES))('a %s strategy', (_, yaml) => {
  const strategy = strategyOf(yaml);
  const setupFor = (histories: History[]) => ({
    strategy,
    assets: Array.isArray(strategy.assets)
      ? strategy.assets.filter((asset) => asset === 'cape' || histories.some(({ name }) => name === asset))
      : [],
  });
  const walk = (histories: History[], to: number) => walkOf(setupFor(histories), byNameOf(histories), to);
  const seedAndDay = [fc.noBias(fc.nat(1e6)), fc.noBias(fc.integer({ min: FROM, max: TO - 90 }))] as const;

  it('decides the same up to a date, whatever is released after it', async () => {
    const property = fc.asyncProperty(...seedAndDay, async (seed, day) => {
      const histories = world(seed);
      const [real, other] = await Promise.all(
        [histories, withAnotherFuture(histories, day, seededRandom(seed))].map(async (each) =>
          makeDecisions(await walk(each, TO)),
        ),
      );
      const known = real.filter(({ asOf }) => asOf <= formatDay(day));
      expect(known.length).toBeGreaterThan(0);
      expect(other.filter(({ asOf }) => asOf <= formatDay(day))).toEqual(known);
      expect(other).not.toEqual(real);
    });
    await fc.assert(property, { numRuns: 6, endOnFailure: true });
  });

  it("makes a live call that is the backtest's row, with a record that no later release can move", async () => {
    const property = fc.asyncProperty(...seedAndDay, async (seed, day) => {
      const histories = world(seed);
      const row = (await makeDecisions(await walk(histories, TO))).findLast(({ asOf }) => asOf <= formatDay(day))!;
      const date = parseDay(row.asOf);
      const call = (await latestSignal(await walk(histories, date), date)) as UnpublishedSignal;
      expect(call.decision).toEqual(row);
      expect(
        await latestSignal(await walk(withAnotherFuture(histories, date, seededRandom(seed)), date), date),
      ).toEqual(call);
    });
    await fc.assert(property, { numRuns: 4, endOnFailure: true });
  });
});

it('keeps the cache keys of the past when new data arrives, and changes those that see a revision', () => {
  const setup = { strategy: strategyOf(STRATEGIES.regime), assets: [] };
  const [a, ...others] = economy(1, { from: 1990, to: 2004 });
  const correction = new RowWriter(1);
  const month = periodIndex(parseDay('1995-01-01'), 'monthly');
  correction.add(firstDayOf(month, 'monthly'), lastDayOf(month + 85, 'monthly'), 9, SOURCE);
  const [before, after] = [a, { ...a, ...mergeRows(a, correction.finish()) }].map((history) =>
    planRefits(setup, byNameOf([history, ...others]), { to: TO }),
  );
  const firstChanged = (key: 'fit' | 'outputs') =>
    formatDay(before.find((segment, at) => segment.keys.regime[key] !== after[at].keys.regime[key])!.dates[0]);
  expect([firstChanged('outputs'), firstChanged('fit')]).toEqual(['2002-01-31', '2002-04-30']);
});
