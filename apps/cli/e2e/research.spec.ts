import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LeadlineClient } from '@leadline/client';
import { OPERATIONS } from '@leadline/operations/contract';
import { lacks, madeUpCsv, madeUpValues, monthEnd, PYTHON, ROOT, TestWorkspace } from '@leadline/testing';
import { parquetReadObjects } from 'hyparquet';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';

/** The data runs from January 2000 to February 2012, and each month comes out five days after its end. */
const MONTHS = 146;
const workspace = new TestWorkspace({ LEADLINE_CLOCK: '2012-03-15', LEADLINE_THREADS: '1' });
let operator: LeadlineClient, reader: LeadlineClient;

beforeAll(async () => {
  workspace.write({ 'feeds/.keep': '' });
  reader = new LeadlineClient(await workspace.serve());
  operator = new LeadlineClient(JSON.parse(workspace.read('.leadline/holder.json')).server);
});
afterAll(() => workspace.remove());

async function finish(request) {
  const { id } = await operator.startRun(request);
  await vi.waitUntil(async () => (await operator.run(id)).status !== 'running', { timeout: 60_000, interval: 100 });
  return operator.run(id);
}

/** Each test has a feed, a series and a strategy of its own, all of one name. */
function write(name: string, { months = MONTHS, feed = '', strategy = '' } = {}) {
  workspace.write({
    [`feeds/${name}.yaml`]: `source: file\npath: data/${name}.csv\nseries: { ${name}: { lag: 5d } }\n${feed}`,
    [`data/${name}.csv`]: madeUpCsv([name], months),
    [`strategies/${name}.yaml`]: `decide: { every: month, from: 2008-01-01 }
refit: { every: year }
features: { level: ${name} }
regime: { inputs: [level], states: [low, high] }
signal: { type: regime, state: low, enter: [{ above: 0.8 }], exit: [{ below: 0.2 }] }
${strategy}`,
  });
}

async function load(name: string, options?: Parameters<typeof write>[1]) {
  write(name, options);
  await finish({ kind: 'ingest', feed: name });
}

/** Three daily prices on weekdays, from 2009 to the clock's day. */
async function loadPrices() {
  const days = Array.from({ length: 1170 }, (_, at) => new Date(Date.UTC(2009, 0, 1 + at))).filter(
    (day) => day.getUTCDay() % 6,
  );
  const prices = [0, 1, 2].map((seed) => madeUpValues(seed * 4, days.length).map((value) => 100 + Number(value)));
  const rows = days.map((day, at) => [day.toISOString().slice(0, 10), ...prices.map((each) => each[at])].join(','));
  workspace.write({
    'feeds/prices.yaml': 'source: file\npath: data/prices.csv',
    'data/prices.csv': `date,P0,P1,P2\n${rows.join('\n')}\n`,
  });
  await finish({ kind: 'ingest', feed: 'prices' });
}

const publish = (strategy: string, asOf?: string) => finish({ kind: 'live', strategy, asOf });
const view = async (name: string) => (await reader.strategies()).find((each) => each.name === name);

describe("a strategy's state", () => {
  it('is not that of a run for another date, or of one that a pause stopped', async () => {
    await load('healthy');
    await publish('healthy');
    expect((await publish('healthy', '1950-01-31')).status).toBe('failed');
    expect((await publish('healthy', '2099-01-31')).status).toBe('failed');
    expect(await view('healthy')).toMatchObject({ state: 'current', reason: null, nextDecision: '2012-03-31' });

    await operator.admin.pause('healthy', 'checking');
    expect((await publish('healthy')).status).toBe('waiting');
    expect((await view('healthy')).state).toBe('paused');
    await operator.admin.resume('healthy');
    expect(await view('healthy')).toMatchObject({ state: 'current', reason: null });
  });

  it('waits on stale data only until new data has come', async () => {
    await load('stale', { months: MONTHS - 12 });
    await publish('stale');
    expect(await view('stale')).toMatchObject({ state: 'waiting', reason: expect.stringContaining('stale') });
    await load('stale');
    expect((await view('stale')).state).toBe('new');
  });

  it('gives the remedy that fits the missing data', async () => {
    write('absent', { feed: 'whenMissing: Download it.\nchecks: { range: { min: 100 } }' });
    expect((await view('absent')).reason).toBe(
      'waiting for data: absent. The feed absent has not been loaded yet. `leadline ingest` loads it.',
    );
    workspace.write({ 'data/absent.csv': madeUpCsv(['other'], MONTHS) });
    await finish({ kind: 'ingest', feed: 'absent' });
    expect((await view('absent')).missing).toMatchObject({
      series: ['absent'],
      remedy: expect.stringMatching(/^Download it/),
    });
    await load('absent', { feed: 'checks: { range: { min: 100 } }' });
    expect((await publish('absent')).error).toContain('absent is in quarantine');
  });
});

it('keeps the previous signal and the explanation as they were when a signal came', async () => {
  await load('moving');
  const earlier = (await publish('moving', '2011-06-30')).result.signal;
  const { signal } = (await publish('moving')).result;
  await publish('moving', '2011-11-30');
  expect(await view('moving')).toMatchObject({
    signal,
    previous: earlier,
    changedSincePrevious: signal.state !== earlier.state,
  });
  const explanation = await reader.explanation(signal.id);
  expect(explanation).toMatchObject({ previousAsOf: earlier.asOf, previousValue: earlier.probabilities.low });
  expect((await finish({ kind: 'explain', signal: signal.id })).result).toEqual(explanation);
});

it('marks a backtest out of date when its data or its file changes, and for no other load', async () => {
  await load('aging', { months: MONTHS - 1 });
  await finish({ kind: 'backtest', strategy: 'aging' });
  await load('unrelated');
  expect(await reader.backtest('aging')).toMatchObject({ outdated: false, changedSeries: [] });
  await load('aging');
  expect(await reader.backtest('aging')).toMatchObject({
    outdated: true,
    definitionChanged: false,
    changedSeries: ['aging'],
  });
  await finish({ kind: 'backtest', strategy: 'aging' });
  workspace.edit('strategies/aging.yaml', 'above: 0.8', 'above: 0.7');
  expect(await reader.backtest('aging')).toMatchObject({ outdated: true, definitionChanged: true, changedSeries: [] });
});

it('lists the releases that are overdue and due, and the coming decisions', async () => {
  await load('prompt');
  await load('tardy', { months: MONTHS - 1 });
  const { releases, decisions } = await reader.request('GET /v1/calendar', { days: 50 });
  const own = (name) => releases.filter(({ series }) => series === name);
  expect(own('prompt')).toMatchObject([
    { period: '2012-03-01', due: '2012-04-05', overdue: false, strategies: ['prompt'] },
  ]);
  expect(own('tardy')).toMatchObject([
    { period: '2012-02-01', due: '2012-03-05', overdue: true },
    { period: '2012-03-01', due: '2012-04-05', overdue: false },
  ]);
  expect(decisions.filter(({ strategy }) => strategy === 'prompt')).toMatchObject([
    { date: '2012-03-31' },
    { date: '2012-04-30' },
  ]);

  const { key } = await operator.admin.createKey({ role: 'reader', strategies: ['tardy'] });
  const { url } = JSON.parse(workspace.read('.leadline/holder.json')).server;
  const scoped = await new LeadlineClient({ url, key }).request('GET /v1/calendar');
  expect(JSON.stringify(scoped)).not.toContain('prompt');
});

it('compares backtests by their definitions, and tests them on the dates that they share', async () => {
  const flags = Array.from({ length: MONTHS }, (_, at) => Number(Math.floor(at / 9) % 2 === 1));
  workspace.write({
    'feeds/flags.yaml': 'source: file\npath: data/flags.csv\nseries: { FLAG: { lag: 5d } }',
    'data/flags.csv': `date,FLAG\n${flags.map((flag, at) => `${monthEnd(at)},${flag}\n`).join('')}`,
  });
  await finish({ kind: 'ingest', feed: 'flags' });
  await load('tried', { strategy: 'evaluate: { reference: FLAG }' });
  const first = (await finish({ kind: 'backtest', strategy: 'tried' })).result;
  workspace.edit('strategies/tried.yaml', 'level: tried', 'level: -tried');
  const second = (await finish({ kind: 'backtest', strategy: 'tried', from: '2009-01-01' })).result;

  const { trials } = await reader.request('GET /v1/comparison', { strategies: ['tried'] });
  expect(trials).toMatchObject([
    {
      strategy: 'tried',
      definition: { features: { level: 'tried' } },
      scores: first.scores,
      edge: first.edge,
      paired: null,
    },
    { scores: second.scores, against: trials[0].run, difference: '  features:\n-   level: tried\n+   level: -tried' },
  ]);
  const error = ({ decisions }, asOf, period) => {
    const month = (Number(period.slice(0, 4)) - 2000) * 12 + Number(period.slice(5, 7)) - 1;
    return (decisions.find((each) => each.asOf === asOf).probabilities.low - flags[month]) ** 2;
  };
  const leads = second.decisions.map(({ asOf, period }) => error(first, asOf, period) - error(second, asOf, period));
  expect(trials[1].paired).toMatchObject({ outcomes: leads.length, from: '2009-01-31' });
  expect(trials[1].paired.advantage).toBeCloseTo(leads.reduce((sum, lead) => sum + lead) / leads.length, 12);

  const reversed = await reader.request('GET /v1/comparison', { strategies: ['tried'], against: trials[1].run });
  expect(reversed.trials[0].paired.advantage).toBeCloseTo(-trials[1].paired.advantage, 12);
  await expect(reader.request('GET /v1/comparison', { strategies: ['tried', 'treid'] })).rejects.toThrow(
    'Did you mean "tried"',
  );
});

describe('whatif', () => {
  it("gives the backtest's row, and then what the release itself brings about, and stores nothing", async () => {
    await load('asked');
    const { decisions } = (await finish({ kind: 'backtest', strategy: 'asked' })).result;
    const rowOn = (date) => decisions.find(({ asOf }) => asOf === date);
    const stored = () => Promise.all([reader.runs(), reader.signals(), reader.series('asked')]);
    const before = await stored();

    // May's value comes out on 5 June, so it is all that the end of June knows and the end of May does not.
    const value = before[2].observations.find(({ period }) => period === '2011-05-01').value;
    const answer = await workspace.json('whatif', 'asked', '--as-of', '2011-05-31', '--set', `asked=${value}`);
    expect(answer.before).toEqual(rowOn('2011-05-31'));
    expect(answer.after).toEqual({ ...rowOn('2011-06-30'), asOf: '2011-05-31' });
    expect(answer.releases).toMatchObject([{ series: 'asked', period: '2011-05-01', value }]);
    expect((await reader.whatIf('asked', { asOf: '2011-06-10' })).before).toEqual({
      ...rowOn('2011-06-30'),
      asOf: '2011-06-10',
    });
    expect((await reader.whatIf('asked')).after.asOf).toBe('2012-03-15');

    await expect(reader.whatIf('asked', { set: { askd: 1 } })).rejects.toThrow('Did you mean "asked"');
    await expect(reader.whatIf('asked', { set: { asked: NaN } })).rejects.toThrow('a plain number');
    await expect(reader.whatIf('asked', { asOf: '2012-03-16' })).rejects.toThrow('in the future');
    expect(await stored()).toEqual(before);
  });

  it("takes a daily series' next close on its next open day, and sees no other later price", async () => {
    await loadPrices();
    workspace.write({
      'strategies/spread.yaml': `decide: { every: day, from: 2011-01-03 }
signal: { type: estimate, from: P0 + P1, target: { type: value, of: P2, ahead: 1 } }`,
    });
    const close = async (name) => (await reader.series(name, '2011-12-02')).observations.at(-1).value;
    const friday = (await close('P0')) + (await close('P1'));
    expect(await reader.whatIf('spread', { asOf: '2011-12-02', set: { P0: 500, P1: 100 } })).toMatchObject({
      before: { asOf: '2011-12-02', value: friday },
      after: { asOf: '2011-12-05', value: 600 },
    });
    // A sum needs both of Monday's closes, and the one that is stored must stay hidden.
    expect((await reader.whatIf('spread', { asOf: '2011-12-02', set: { P0: 500 } })).after.value).toBe(friday);

    // The strategy that this one reads has no decision for Monday yet, so Friday's stands.
    workspace.write({
      'strategies/reading.yaml': `decide: { every: day, from: 2011-06-01 }
signal: { type: estimate, from: '"spread.value" + P2', target: { type: value, of: P2, ahead: 1 } }`,
    });
    expect((await reader.whatIf('reading', { asOf: '2011-12-02', set: { P2: 7 } })).after.value).toBe(friday + 7);
  });
});

describe('backtest --export', () => {
  const PRICED =
    'decide: { every: week, from: 2011-03-01 }\nassets: [P0, P1, P2]\nfeatures: { trend: "returns(asset, 5)" }';
  const STRATEGIES = {
    forecast: `decide: { every: week, from: 2011-03-01 }
features: { trend: "returns(P0, 5)", up: "diff(P0) > 0" }
signal: { type: forecast, from: "0.3 + 0.4 * (trend > 0)", target: { type: next, of: up } }`,
    ranking: `${PRICED}\nsignal: { type: ranking, from: trend }`,
  };

  it.skipIf(lacks(PYTHON)).each([
    ['forecast', ['brier', 'auc'], []],
    ['ranking', ['rankIc', 'sharpe', 'annualReturn', 'volatility', 'drawdown'], ['daily.csv', 'trades.csv']],
  ])("lets the manual's pandas example recompute the scores of a %s", async (kind, names, more) => {
    await loadPrices();
    workspace.write({ [`strategies/${kind}.yaml`]: STRATEGIES[kind] });
    const { scores } = await workspace.json('backtest', kind, '--export', `out/${kind}`);
    const folder = join(workspace.folder, 'out', kind);
    expect(readdirSync(folder)).toEqual(['decisions.csv', 'features.csv', ...more].sort());
    const recomputed = execFileSync(PYTHON, [join(ROOT, 'docs/examples/scores.py'), folder], { encoding: 'utf8' });
    expect(JSON.parse(recomputed)).toEqual(
      Object.fromEntries(names.map((name) => [name, expect.closeTo(scores[name], 9)])),
    );
  });

  it('gives each feature as it was known on the date, in Parquet and through the API', async () => {
    await load('tabled');
    await workspace.json('backtest', 'tabled', '--from', '2011-06-01', '--export', 'out/tabled', '--format', 'parquet');
    const file = new Uint8Array(readFileSync(join(workspace.folder, 'out/tabled/features.parquet'))).buffer;
    const level = (await reader.series('tabled', '2011-06-30')).observations.at(-1).value;
    expect((await parquetReadObjects({ file }))[0]).toEqual({ asOf: new Date('2011-06-30'), level, simulated: false });

    const [{ run }] = (await reader.backtests({ strategy: 'tabled' })).backtests;
    const ask = (table) => reader.request('GET /v1/backtests/{run}/tables/{table}', { run, table });
    expect((await ask('features')).rows[0]).toEqual(['2011-06-30', level, false]);
    await expect(ask('trades')).rejects.toThrow('made no trades');
  });
});

it('audits through the API, and sends no field that its schemas leave out', async () => {
  await load('audited');
  const { id: run } = await finish({ kind: 'backtest', strategy: 'audited' });
  const { checks } = await operator.request('POST /v1/backtests/{run}/audit', { run, dates: 1 });
  await vi.waitFor(
    async () => expect((await reader.request('GET /v1/backtests/{run}/audit', { run })).ok).toBe(true),
    60_000,
  );

  const asked = [
    ...[run, checks[0].run, (await publish('audited')).id].map((id) => ['GET /v1/runs/{id}', { id }]),
    ['GET /v1/backtests/{run}/audit', { run }],
    ['GET /v1/comparison', { strategies: ['audited'] }],
    ['GET /v1/strategies/{name}/backtest', { name: 'audited' }],
    ...['strategies', 'series', 'feeds', 'signals', 'backtests', 'calendar'].map((path) => [`GET /v1/${path}`]),
  ];
  for (const [route, request] of asked) {
    const reply = await reader.request(route, request);
    expect(OPERATIONS[route].reply.parse(reply), route).toEqual(reply);
  }
});
