import { describeDecision, parseDay, seededRandom, type DecisionOf } from '@leadline/domain';
import { describe, expect, it } from 'vitest';
import { findTopic } from '../../record/topic';
import { reachVerdict } from '../../record/verdict';
import { datesBetween } from '../../schedule';
import { historyOf, seriesOf } from '../../walk.fixture';
import { decideOn } from '../handler.fixture';

const DAYS = datesBetween('day', parseDay('2010-01-04'), parseDay('2017-12-29'));

/** Estimates of the next value of X, made on each day from `first` to the last but one. */
async function estimate(
  values: number[],
  guess: (at: number) => number,
  { first = 500, learn = 'level', last = values.length - 2 } = {},
) {
  const yaml = `
decide: { every: day, from: 2010-01-01 }
features: { x: X }
network: { target: { type: value, of: X, ahead: 1, learn: ${learn} }, inputs: [x] }
signal: { type: estimate, unit: USD a day }`;
  const history = historyOf(seriesOf('X', 'daily', DAYS.slice(0, values.length), values));
  const predictions = DAYS.slice(first, last + 1).map((date, at) => ({
    date,
    period: DAYS[first + at + 1],
    values: [guess(first + at)],
  }));
  const decided = await decideOn(yaml, [history], predictions);
  const { card } = await reachVerdict(decided, decided.decisions, { variants: 1, isPointInTime: () => true });
  return { ...card, data: decided.data, decisions: decided.decisions as DecisionOf<'estimate'>[] };
}

function walk(seed: number, step: (shock: number, at: number, last: number) => number) {
  const random = seededRandom(seed);
  let level = 1000;
  return DAYS.map((_, at) => (level = step(random.normal(), at, level)));
}

describe('an estimate, worked by hand', () => {
  // Every change is 2, so the volatility is 2, and a random walk's 80% interval is 2.563 either way.
  const values = [100, 102, 100, 102, 100];
  const guesses = (at: number) => [0, 0, 103, 104][at];

  it('is scored by squared error, pinball loss and coverage', async () => {
    const { scores, baselines, decisions, data } = await estimate(values, guesses, { first: 2 });
    expect(decisions[0].quantiles).toEqual({
      '0.1': expect.closeTo(100.437, 3),
      '0.5': 103,
      '0.9': expect.closeTo(105.563, 3),
    });
    const pinball = (0.1 * 1.563 + 0.5 * 1 + 0.1 * 3.563 + 0.9 * 1.437 + 0.5 * 4 + 0.1 * 6.563) / 6;
    expect(scores).toEqual({
      mse: (1 + 16) / 2,
      skill: 1 - 8.5 / 4,
      pinball: expect.closeTo(pinball, 3),
      coverage: 0.5,
      direction: 0.5,
    });
    expect(baselines['last value'].mse).toBe(4);
    expect(describeDecision(decisions[0], findTopic(data)).advice).toBe(
      'Expect X to be 103 USD a day on 2010-01-07 (80% interval 100.4 to 105.6)',
    );
  });

  it('is scored on the logs under logChange', async () => {
    const { scores } = await estimate(values, guesses, { first: 2, learn: 'logChange' });
    expect(scores.mse).toBeCloseTo((Math.log(103 / 102) ** 2 + Math.log(104 / 100) ** 2) / 2, 12);
  });
});

describe("an estimate's interval", () => {
  const stormy = (at: number) => Math.floor(at / 300) % 2 === 1;
  const values = walk(1, (shock, at, last) => last + shock * (stormy(at) ? 5 : 1));

  it('holds four outcomes in five, in calm and in storm, and corrects a bias', async () => {
    const { decisions } = await estimate(values, (at) => values[at] + (stormy(at) ? 5 : 1));
    for (const weather of [true, false]) {
      const held = decisions.flatMap(({ quantiles }, row) => {
        const at = 500 + row;
        return stormy(at) === weather && at % 300 > 100
          ? Number(values[at + 1] > quantiles['0.1'] && values[at + 1] < quantiles['0.9'])
          : [];
      });
      expect(Math.abs(held.reduce((sum, each) => sum + each) / held.length - 0.8)).toBeLessThan(0.06);
    }
  });

  it('is the same whatever comes later', async () => {
    const otherFuture = values.map((value, at) => (at > 700 ? 2 * value : value));
    const [whole, cut] = [
      await estimate(otherFuture, (at) => values[at], { last: 800 }),
      await estimate(values.slice(0, 701), (at) => values[at], { last: 700 }),
    ];
    expect(whole.decisions.slice(0, 201)).toEqual(cut.decisions);
  });
});

describe("an estimate's baselines", () => {
  it('leave no edge to one that only knows that the series reverts to its mean', async () => {
    const values = walk(2, (shock, _, last) => 1000 + 0.5 * (last - 1000) + shock);
    const { scores, edgeReason, edgeTest } = await estimate(values, (at) => 1000 + 0.5 * (values[at] - 1000));
    expect(scores.skill).toBeGreaterThan(0.2);
    expect([edgeReason, edgeTest?.baseline]).toEqual(['no better', 'autoregression']);
  });

  it('lose to one that knows a part of the next move', async () => {
    const [hidden, rest] = [3, 4].map((seed) => walk(seed, (shock, _, last) => last + shock));
    const values = hidden.map((value, at) => value + 2 * rest[at]);
    expect((await estimate(values, (at) => values[at] + hidden[at + 1] - hidden[at])).edge).toBe('proven');
  });
});
