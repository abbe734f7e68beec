import { parseDay, seededRandom, type Decision, type Random } from '@leadline/domain';
import { mean, spearman } from '@leadline/evaluation';
import { describe, expect, it } from 'vitest';
import { datesBetween } from '../schedule';
import { decideOn } from '../signals/handler.fixture';
import { historyOf, seriesOf } from '../walk.fixture';
import { reachVerdict } from './verdict';
import type { Decided } from './walk-forward';

const SEEDS = Array.from({ length: 100 }, (_, seed) => seed + 1);
const DAYS = datesBetween('day', parseDay('2020-01-01'), parseDay('2020-07-31'));
const ASSETS = ['A', 'B', 'C', 'D'];

/** An asset's marks, and the score on each day of a rule that makes the most of what is wrong with them. */
type Trap = (truth: number[], random: Random) => { marks: number[]; scores: number[]; lag?: number };

const changeOn = (prices: number[], day: number) => prices[day] / prices[Math.max(0, day - 1)] - 1;

const TRAPS: Record<string, Trap> = {
  noise: (truth, random) => ({ marks: truth, scores: truth.map(() => random.normal()) }),

  'bid-ask bounce'(truth, random) {
    const sides = truth.map(() => Math.sign(random.normal()));
    return { marks: truth.map((price, day) => price * (1 + 0.01 * sides[day])), scores: sides.map((side) => -side) };
  },

  'stale marks'(truth, random) {
    let mark = truth[0];
    const marks = truth.map((price) => (mark = random.uniform() < 0.4 ? price : mark));
    return { marks, scores: truth.map((price, day) => price / marks[day]) };
  },

  'a price known a day late beside a copy that is not': (truth) => ({
    marks: truth,
    scores: truth.map((_, day) => changeOn(truth, day)),
    lag: 1,
  }),
};

const planted: Trap = (truth, random) => ({
  marks: truth,
  scores: truth.map((_, day) => changeOn(truth, Math.min(day + 2, truth.length - 1)) + 0.01 * random.normal()),
});

const isProven = async (decided: Decided, variants = 1) =>
  (await reachVerdict(decided, decided.decisions, { variants, isPointInTime: () => true })).card.edge === 'proven';

async function countProofs(seeds: number[], trial: (random: Random) => Promise<boolean>) {
  let proofs = 0;
  for (const seed of seeds) proofs += Number(await trial(seededRandom(seed)));
  return proofs;
}

/** The market drifts up and trading is free, so that no false lead is hidden by a loss. */
function randomWalk(random: Random) {
  let price = 100;
  return DAYS.map(() => (price *= 1.001 + 0.01 * random.normal()));
}

const SIGNALS = {
  ranking:
    'network: { target: { type: rank, horizon: 1 }, inputs: [change] }\nsignal: { type: ranking, costBasisPoints: 0 }',
  holdings: 'signal: { type: holdings, from: change, costBasisPoints: 0 }',
};

/** Holdings are long the assets that score above the mean, and short the others. */
const toWeights = (scores: number[]) => scores.map((score) => Math.sign(score - mean(scores)) / scores.length);

const decide = (type: keyof typeof SIGNALS, assets: ReturnType<Trap>[]) =>
  decideOn(
    `decide: { every: day, from: 2020-01-01 }\nfeatures: { change: returns(asset) }\n${SIGNALS[type]}`,
    assets.map(({ marks, lag }, at) => historyOf(seriesOf(ASSETS[at], 'daily', DAYS, marks), lag)),
    DAYS.slice(2).map((date, day) => {
      const scores = assets.map((asset) => asset.scores[day + 2]);
      return { date, names: ASSETS, values: type === 'ranking' ? scores : toWeights(scores) };
    }),
    ASSETS,
  );

describe.each(['ranking', 'holdings'] as const)('over 100 seeds of a %s signal', (type) => {
  const trial = (trap: Trap) => async (random: Random) =>
    isProven(
      await decide(
        type,
        ASSETS.map(() => trap(randomWalk(random), random)),
      ),
    );

  it.each(Object.entries(TRAPS))('%s is proven at most 10 times', async (_, trap) => {
    expect(await countProofs(SEEDS, trial(trap))).toBeLessThanOrEqual(10);
  });

  it('the best of 20 tries is proven at most 10 times', async () => {
    const bestOfTwenty = async (random: Random) => {
      const assets = ASSETS.map(() => TRAPS.noise(randomWalk(random), random));
      const decided = await decide(type, assets);
      const returns = assets.map(({ marks }) =>
        marks.map((_, day) => changeOn(marks, Math.min(day + 2, marks.length - 1))),
      );
      // Each try is another draw of scores. Only the one that fits the outcomes best goes on to the verdict.
      const tries = Array.from({ length: 20 }, () => {
        const predictions = decided.predictions.map((each) => ({
          ...each,
          values: toWeights(ASSETS.map(() => random.normal())),
        }));
        const fit = mean(
          predictions.map(({ values }, day) =>
            spearman(
              values,
              returns.map((each) => each[day + 2]),
            ),
          ),
        );
        return { predictions, fit };
      });
      const best = tries.reduce((a, b) => (b.fit > a.fit ? b : a));
      return isProven({ ...decided, decisions: decided.rule.decide(best.predictions) as Decision[] }, 20);
    };
    expect(await countProofs(SEEDS, bestOfTwenty)).toBeLessThanOrEqual(10);
  });

  it('still finds a planted signal', async () => {
    expect(await countProofs(SEEDS.slice(0, 20), trial(planted))).toBeGreaterThanOrEqual(18);
  });
});
