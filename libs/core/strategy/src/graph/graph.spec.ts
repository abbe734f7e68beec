import { firstDayOf, formatDay, parseDay, seededRandom, type DecisionOf } from '@leadline/domain';
import { mean } from '@leadline/evaluation';
import { asOf, newestPeriods, type History } from '@leadline/series';
import { randomGraph } from '@leadline/testing';
import { describe, expect, it } from 'vitest';
import { economy } from '../economy.fixture';
import { revised, withAnotherFuture } from '../futures.fixture';
import { explain } from '../record/explain';
import { makeDecisions } from '../record/walk-forward';
import { datesBetween } from '../schedule';
import { backtest, byNameOf, historyOf, memoryCache, seriesOf, strategyOf, walkOf } from '../walk.fixture';
import { exportModels } from './export';
import { planRefits } from './segments';
import { predictSignal } from './signal-input';
import { planTraining } from './training';

const TO = parseDay('2003-12-31');
const ECONOMY = economy(1, { from: 1990, to: 2004, marketsFrom: 2001 });
const walk = (yaml: string, histories: History[] = ECONOMY, cache = memoryCache(), assets: string[] = []) =>
  walkOf({ strategy: strategyOf(yaml), assets }, byNameOf(histories), TO, cache);

it.each([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12])(
  'decides the same in another future, with random graph %i',
  async (seed) => {
    const random = seededRandom(seed);
    const yaml = randomGraph((limit) => random.integer(limit), '1995-01-01');
    const day = parseDay('2002-06-01') + random.integer(400);
    const histories = economy(seed, { from: 1990, to: 2004, marketsFrom: 2003 }).map((each) =>
      revised(each, random, -Infinity, 0.1),
    );
    const other = withAnotherFuture(histories, day, random);
    const cache = memoryCache();
    const real = await makeDecisions(await walk(yaml, histories, cache));
    const afresh = await makeDecisions(await walk(yaml, other));
    const known = real.filter(({ asOf }) => asOf <= formatDay(day));
    expect(known.length, yaml).toBeGreaterThan(0);
    expect(afresh.slice(0, known.length), yaml).toEqual(known);
    expect(afresh, yaml).not.toEqual(real);
    // A key that left anything out would now serve the first future's work.
    expect(await makeDecisions(await walk(yaml, other, cache)), yaml).toEqual(afresh);
  },
);

const GRAPH = `
decide: { every: month, from: 1996-01-01 }
refit: { every: year }
features: { a: A, b: B }
targets: { later: { type: value, of: a, ahead: 1 } }
models:
  mood: { type: regime, inputs: [a], states: [down, up], restarts: 1 }
  ridge: { type: linear, target: later, inputs: [a, b], l2: 0.02 }
  net: { type: perceptron, target: later, inputs: [b, mood.up], hidden: [2], epochs: 2, seeds: 1 }
  blend: { type: mean, inputs: [ridge, net], weights: [3, 1] }
signal: { type: estimate }`;

describe('a graph', () => {
  it.each([
    ['type: estimate', 'type: estimate, from: 2 * ridge', []],
    ['b: B', 'b: B, unused: A * B', []],
    ['weights: [3, 1]', 'weights: [1, 1]', ['blend']],
    ['l2: 0.02', 'l2: 0.03', ['ridge', 'blend']],
    ['restarts: 1', 'restarts: 2', ['mood', 'net', 'blend']],
    ['b: B', 'b: 2 * B', ['ridge', 'net', 'blend']],
  ])('refits only what lies downstream when %j becomes %j', async (from, to, refitted) => {
    const cache = memoryCache();
    await walk(GRAPH, ECONOMY, cache);
    const { tasks } = await walk(GRAPH.replace(from, to), ECONOMY, cache);
    expect([...new Set(tasks.map(({ model }) => model))]).toEqual(refitted);
  });

  it('shares its fits with a copy of another name, and with the short forms of its models', async () => {
    const [regime, network] = [
      'inputs: [a], states: [down, up]',
      'inputs: [regime, b], epochs: 2, target: { type: next, of: a }',
    ];
    const start = 'decide: { every: year, from: 2002-01-01 }\nfeatures: { a: A, b: B }\nsignal: { type: estimate }';
    const cache = memoryCache();
    const short = await walk(`${start}\nregime: { ${regime} }\nnetwork: { ${network} }`, ECONOMY, cache);
    const long = strategyOf(
      `${start}\nmodels: { regime: { type: regime, ${regime} }, network: { type: perceptron, ${network} } }`,
    );
    const copy = await walkOf({ strategy: { ...long, name: 'copy' }, assets: [] }, byNameOf(ECONOMY), TO, cache);
    expect(copy.tasks).toEqual([]);
    expect(await makeDecisions(copy)).toEqual(await makeDecisions(short));
  });

  it("trains each model on its own service, and all of a GPU model's refits in one job", () => {
    const yaml = GRAPH.replace('seeds: 1', 'device: cuda').replace('every: year', 'every: month');
    const setup = { strategy: strategyOf(yaml), assets: [] };
    const segments = planRefits(setup, byNameOf(ECONOMY), { to: TO });
    const { tasks } = planTraining(setup, segments, { fits: new Set(), outputs: new Set() });
    expect(
      tasks.map(({ model, trainer, segments: { length }, waitsFor }) => [model, trainer, length, waitsFor]),
    ).toEqual([
      ['mood', 'hmm', 96, []],
      ['ridge', 'cpu', 96, []],
      ['net', 'cuda', 96, [0]],
      ['blend', 'cpu', 96, [0, 1, 2]],
    ]);
  });

  it('weighs a mean, and is scored, explained and exported model by model', async () => {
    const walked = await walk(GRAPH);
    const last = (name: string) => walked.outputs.get(name)!.at(-1)!.made.at(-1)!.values[0];
    expect(last('blend')).toBeCloseTo(0.75 * last('ridge') + 0.25 * last('net'), 12);

    const { exhibits, scores } = await backtest(GRAPH, ECONOMY, '2003-12-31');
    const alone = await backtest(GRAPH.replace('type: estimate', 'type: estimate, from: ridge'), ECONOMY, '2003-12-31');
    const scoreOf = Object.fromEntries(exhibits.models.map(({ model, score }) => [model, score]));
    expect(scoreOf).toMatchObject({ mood: null, ridge: alone.scores.mse, blend: scores.mse, '(signal)': scores.mse });
    expect(exhibits.coefficients.map(({ input }) => input)).toEqual(['(intercept)', 'a', 'b']);

    const { fits, dates } = walked.refits.at(-1)!;
    const [before, now] = dates.slice(-2).map((date) => ({ date, fits, histories: walked.histories }));
    const { value, inputs } = explain(walked, now, before);
    expect(value).toBe(last('blend'));
    expect(inputs.find(({ name }) => name === 'net')?.value).toBe(last('net'));

    const { files } = exportModels(walked.setup, fits) as { files: Map<string, Uint8Array> };
    const ridge = JSON.parse(new TextDecoder().decode(files.get('ridge/coefficients.json')));
    const terms = ridge.inputs.map(
      ({ input, coefficient, center, spread }) =>
        (coefficient * (inputs.find(({ name }) => name === input)!.value! - center)) / spread,
    );
    expect(ridge.intercept + terms[0] + terms[1]).toBeCloseTo(last('ridge'), 12);
    expect([...files.keys()]).toEqual(expect.arrayContaining(['graph.json', 'mood/regime.json', 'net/model.json']));
  });

  it("searches a linear model's settings by its name", async () => {
    const { exhibits } = await backtest(`${GRAPH}\nsearch: { ridge: [{ l2: [1000, 0.01] }] }`, ECONOMY, '2003-12-31');
    expect(exhibits.search.map(({ model, settings, chosen }) => [model, settings, chosen])).toEqual([
      ['ridge', 'l2: 1000', false],
      ['ridge', 'l2: 0.01', true],
    ]);
  });

  it.each([
    [
      'regime',
      'models: { m: { type: regime, inputs: [a, young], states: 2 } }\nsignal: { type: regime, state: state1 }',
    ],
    [
      'linear',
      'models: { m: { type: linear, inputs: [a, young], target: { type: next, of: a } } }\nsignal: { type: estimate }',
    ],
  ])('names the input that is too short for a %s model', async (_, rest) => {
    const yaml = `decide: { every: year, from: 2003-01-01 }\nfeatures: { a: A, young: monthly_last(STOCKS) }\n${rest}`;
    const [[, why]] = predictSignal(await walk(yaml)).missed;
    expect(why).toEqual({ unfit: 'waiting', reason: expect.stringMatching(/too little history.* young\b/) });
  });
});

it("stacks on walk-forward predictions, in which a parent's fit to noise is worth nothing", async () => {
  const random = seededRandom(1);
  const days = datesBetween('day', parseDay('2001-01-01'), TO);
  const names = Array.from({ length: 31 }, (_, at) => `x${at}`);
  const noise = names.map((name) =>
    historyOf(
      seriesOf(
        name.toUpperCase(),
        'daily',
        days,
        days.map(() => random.normal()),
      ),
    ),
  );
  // Thirty inputs fit forty rows almost exactly. On those fitted values, the child's coefficient would be close to 1.
  const { refits } = await walk(
    `
decide: { every: day, from: 2001-06-01 }
refit: { every: quarter }
features: { ${names.map((name) => `${name}: ${name.toUpperCase()}`).join(', ')} }
targets: { y: { type: next, of: x0 } }
models:
  parent: { type: linear, target: y, inputs: [${names.slice(1).join(', ')}], window: 40 }
  child: { type: linear, target: y, inputs: [parent], scale: { by: none }, window: 40 }
signal: { type: estimate }`,
    noise,
  );
  const coefficients = refits
    .slice(2)
    .map(({ fits }) => (fits.get('child') as { coefficients: number[] }).coefficients[0]);
  expect(Math.abs(mean(coefficients))).toBeLessThan(0.1);
});

describe('signal.from', () => {
  const days = datesBetween('day', parseDay('2003-12-01'), TO);
  const daily = (name: string, value: (at: number) => number, count = days.length) =>
    historyOf(
      seriesOf(
        name,
        'daily',
        days.slice(0, count),
        days.slice(0, count).map((_, at) => value(at)),
      ),
    );
  const prices = [daily('UP', (at) => 100 + at), daily('DOWN', (at) => 100 - at), daily('GONE', () => 50, 5)];
  const said = async (rest: string, assets: string[] = []) =>
    predictSignal(await walk(`decide: { every: week, from: 2003-12-01 }\n${rest}`, prices, undefined, assets));

  it('is a plain rule with no model, and leaves out an optional asset whose prices have stopped', async () => {
    const { made } = await said(
      'assets: { feed: test }\noptional: [GONE]\nsignal: { type: ranking, from: diff(asset) }',
      ['UP', 'DOWN', 'GONE'],
    );
    expect(
      made.slice(0, 2).map(({ date, period, names, values }) => [formatDay(date), formatDay(period), names, values]),
    ).toEqual([
      ['2003-12-07', '2003-12-08', ['UP', 'DOWN', 'GONE'], [1, -1, 0]],
      ['2003-12-14', '2003-12-15', ['UP', 'DOWN'], [1, -1]],
    ]);
  });

  it('takes a constant or an expression for each asset', async () => {
    const { made } = await said('signal: { type: holdings, from: { UP: 0.5, DOWN: -asset / 96 } }', ['UP', 'DOWN']);
    expect(made[0]).toMatchObject({ names: ['UP', 'DOWN'], values: [0.5, -1] });
  });

  it('makes no decision from a probability above 1, or from a stale series', async () => {
    const rule = (from: string) => said(`signal: { type: regime, state: on, otherwise: off, from: ${from} }`);
    const { made, missed } = await rule('UP / 110');
    expect(made.map(({ names, values }) => [names, values[0]])).toEqual(
      [104, 109].map((up) => [['on', 'off'], up / 110]),
    );
    expect(missed[0][1].reason).toContain('must be a probability');
    expect((await rule('GONE / 100')).missed[0][1]).toEqual({
      unfit: 'waiting',
      reason: 'GONE is stale: its last period is 2003-12-05',
    });
  });

  it("joins a model's latest output with each feature's latest value, whatever their periods", async () => {
    const walked = await walk(GRAPH.replace('type: estimate', 'type: estimate, from: diff(ridge) + b'));
    const [before, now] = walked.outputs.get('ridge')!.at(-1)!.made.slice(-2);
    const b = asOf(ECONOMY[1], TO).values.at(-1)!;
    expect(predictSignal(walked).made.at(-1)!.values[0]).toBe(now.values[0] - before.values[0] + b);
  });

  it('ranks by a ridge on the return of each asset', async () => {
    const yaml = `
decide: { every: month, from: 2003-01-01 }
assets: [STOCKS, BONDS]
features: { trend: 'returns(asset, 20)' }
models: { ridge: { type: linear, target: { type: return, horizon: 5 }, inputs: [trend] } }
signal: { type: ranking, from: cross_rank(ridge) }`;
    const { decisions, gaps } = await backtest(yaml, ECONOMY, '2003-12-31', ['STOCKS', 'BONDS']);
    expect(gaps).toEqual([]);
    expect(Object.values((decisions[0] as DecisionOf<'ranking'>).scores).sort()).toEqual([0.25, 0.75]);
  });
});

it('finds the newest period on each day as `asOf` does, with revisions and dropped periods', () => {
  const history = revised(ECONOMY[0], seededRandom(2), -Infinity, 0.9);
  const days = datesBetween('week', parseDay('1989-12-01'), TO);
  const expected = days.map((day) => firstDayOf(asOf(history, day).periods.at(-1) ?? NaN, 'monthly'));
  expect([...newestPeriods(history, days)]).toEqual(expected);
});
