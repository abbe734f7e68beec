import { expect, it } from 'vitest';
import { backtest, simulatedHistories } from '../../walk.fixture';

it("gives a listwise head's scores as expected levels, like those of the other heads", async () => {
  const histories = simulatedHistories(1).slice(-3);
  const { decisions } = await backtest(
    `
    decide: { every: month, from: 2002-01-01 }
    refit: { every: year }
    assets: { feed: test }
    features: { percent: 100 * returns(asset) }
    network: { target: { type: rank }, inputs: [percent], head: listwise, epochs: 2, seeds: 2 }
    signal: { type: ranking }`,
    histories,
    '2002-03-31',
    histories.map(({ name }) => name),
  );
  const totals = decisions.map(
    (decision) => decision.type === 'ranking' && Object.values(decision.scores).reduce((sum, level) => sum + level),
  );
  expect(totals).toEqual(Array(3).fill(expect.closeTo(1 + 2 + 3, 9)));
});
