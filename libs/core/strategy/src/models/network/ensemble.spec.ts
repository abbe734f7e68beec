import { parseDay, seededRandom } from '@leadline/domain';
import { mean } from '@leadline/evaluation';
import { expect, it } from 'vitest';
import { datesBetween } from '../../schedule';
import { backtest, historyOf, seriesOf, simulatedHistories } from '../../walk.fixture';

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

it('publishes about 10% for a 10% event, though the classes were balanced in training', async () => {
  const [random, days] = [seededRandom(1), datesBetween('day', parseDay('2010-01-01'), parseDay('2020-03-31'))];
  const { decisions } = await backtest(
    `
    decide: { every: day, from: 2020-01-01 }
    refit: { every: year }
    features: { noise: X, rare: X > 1.2816 }
    network: { target: { type: next, of: rare }, inputs: [noise], classWeights: balanced, epochs: 5 }
    signal: { type: forecast }`,
    [
      historyOf(
        seriesOf(
          'X',
          'daily',
          days,
          days.map(() => random.normal()),
        ),
      ),
    ],
    '2020-03-31',
  );
  const published = mean(decisions.map((decision) => ('probability' in decision ? decision.probability : NaN)));
  expect(Math.abs(published - 0.1)).toBeLessThan(0.03);
});
