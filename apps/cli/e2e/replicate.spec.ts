import { dayOf, formatDay, seededRandom, weekdayOf, type Backtest, type Study } from '@leadline/domain';
import { TestWorkspace } from '@leadline/testing';
import { afterAll, beforeAll, expect, test } from 'vitest';

let workspace: TestWorkspace;
const random = seededRandom(1);

const replicate = async (...args: string[]) =>
  (await workspace.json('replicate', ...args)) as { study: Study; walkForward?: Backtest };
const studyOf = async (strategy: string) => (await replicate(strategy, '--study-only')).study;

function randomWalks(names: string[], days: number[], volatility: number) {
  let prices = names.map(() => 100);
  const step = () => (prices = prices.map((price) => price * Math.exp(volatility * random.normal())));
  return [['date', ...names], ...days.map((day) => [formatDay(day), ...step()])].join('\n');
}

beforeAll(async () => {
  workspace = await TestWorkspace.example();
  const quarters = Array.from({ length: 288 }, (_, at) => dayOf(1947 + Math.floor(at / 4), 1 + 3 * (at % 4), 1));
  const weekdays = Array.from({ length: 900 }, (_, at) => dayOf(2019, 1, 1) + at).filter((day) => weekdayOf(day) <= 5);
  const asPanamax = (path: string) => workspace.read(path).replaceAll('CS_', 'PM_').replaceAll('STEEL', 'GRAIN');
  workspace
    .edit('strategies/capesize-ffa.yaml', '2009-01-01', '2021-07-01')
    // The slow inputs are what lets a network recognise a day's neighbours, so they must pass the filter.
    .edit('strategies/capesize-ffa.yaml', 'withTarget: 0.2', 'withTarget: 0.1')
    .edit('strategies/gdp-allocation.yaml', 'GDPC1', 'NOISE')
    .edit('strategies/index-ranking.yaml', '{ feed: markets }', '[A, B, C]')
    .edit('strategies/index-ranking.yaml', '2008-01-01', '2021-01-01')
    .write({
      'feeds/made-up.yaml': 'source: file\npath: data/made-up/*.csv\n',
      'data/made-up/noise.csv': randomWalks(['NOISE'], quarters, 0.01),
      'data/made-up/funds.csv': randomWalks(['A', 'B', 'C'], weekdays, 0.01),
      'data/made-up/panamax-daily.csv': asPanamax('data/freight/daily.csv'),
      'data/made-up/panamax-monthly.csv': asPanamax('data/freight/monthly.csv'),
      'strategies/panamax-ffa.yaml': asPanamax('strategies/capesize-ffa.yaml'),
      'strategies/mismatched.yaml': `${workspace.read('strategies/gdp-nowcast.yaml')}study: ffa\n`,
    });
  await workspace.serve();
});
afterAll(() => workspace.remove());

test('the FFA study scores highly where nothing can be predicted, and copying a neighbour scores higher', async () => {
  const { study, walkForward } = await replicate('capesize-ffa');
  expect(study).toMatchObject({ claimed: 0.85, from: '2005-01-04', to: '2009-03-13', simulated: true });
  expect(study.scores.hitRate).toBeGreaterThan(0.7);
  expect(study.comparisons['copy the nearest training day'].hitRate).toBeGreaterThan(study.scores.hitRate!);
  expect(study.peeks.map(({ name }) => name)).toContain('random split');
  expect(study.exhibits.search.filter(({ step }) => step !== 0)).toHaveLength(8);
  expect(walkForward).toMatchObject({ edge: 'unproven', exhibits: { search: expect.any(Array) } });
});

test('changing the names of its series makes capesize-ffa a Panamax strategy', async () => {
  const { study, walkForward } = await replicate('panamax-ffa');
  const capesize = (await workspace.json('backtest', 'capesize-ffa', '--search')) as Backtest;
  const quotes = ({ decisions }: Backtest) =>
    decisions.map((decision) => decision.type === 'position' && [decision.asOf, decision.contract, decision.price]);
  expect(workspace.read('strategies/panamax-ffa.yaml')).not.toMatch(/CS_|STEEL/);
  expect(walkForward!.simulated).toBe(false);
  expect(quotes(walkForward!)).toEqual(quotes(capesize));
  expect(walkForward!.baselines).toEqual(capesize.baselines);
  expect(study.scores.hitRate).toBeGreaterThan(0.7);
});

test("the GDP study's peeks predict pure noise", async () => {
  const { scores, exhibits, comparisons } = await studyOf('gdp-allocation');
  expect(scores.auc).toBeGreaterThan(0.7);
  expect(scores.accuracy).toBeGreaterThan(comparisons['hidden size not chosen'].accuracy!);
  expect(new Set(exhibits.seeds.map(({ plainLikelihood }) => plainLikelihood)).size).toBe(10);
  expect(exhibits.hiddenSizes).toHaveLength(7);
  expect(exhibits.forecasts).toHaveLength(32);
});

test('the ranking study trains an LSTM for each asset for 100 epochs, on any dates', async () => {
  const { study, ...rest } = await replicate('index-ranking', '--study-only');
  expect(rest).toEqual({});
  expect(study.warnings).toEqual([expect.stringContaining('proportions')]);
  expect(study.exhibits.lossCurves).toHaveLength(300);
  expect(study.exhibits.accuracyByAsset.map(Object.keys)).toEqual(
    Array(3).fill(['asset', 'training', 'validation', 'test']),
  );
  expect(study.comparisons['middle rank'].thresholdAccuracy).toBeCloseTo(2 / 3, 10);
});

test('smoothing dates recessions better than real time can', async () => {
  const { scores, comparisons, exhibits } = await studyOf('us-recession');
  expect(scores.brier).toBeLessThan(comparisons["the study's real time"].brier!);
  expect(exhibits.history.find(({ period }) => period === '2008-12-01')).toMatchObject({ calledInHindsight: true });
  expect(exhibits.history.find(({ period }) => period === '1997-06-01')).toMatchObject({ called: false });
});

test('the text names the claim, the peeks and simulated data', async () => {
  const { stdout } = await workspace.run('replicate', 'capesize-ffa');
  expect(stdout).toMatch(/SIMULATED DATA.*claimed +0\.850.*walk-forward.*- interpolation.*Edge: unproven/s);
});

test.each([
  ['gdp-nowcast', 'there is no study to replicate'],
  ['mismatched', 'study: ffa needs a network with a settlement target'],
  ['freight-recession', 'waiting for data: IPMANSICS'],
])('%s is refused with the cause', async (strategy, cause) => {
  expect(await workspace.run('replicate', strategy)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(cause),
  });
});

test('a study publishes nothing', async () => {
  expect(await workspace.json('signals')).toMatchObject({ signals: [] });
});
