import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { kill, TestWorkspace } from '@leadline/testing';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';

describe('the demo', () => {
  it('publishes every strategy that has its data, and says what the others wait for', async () => {
    const workspace = new TestWorkspace();
    const { status, stdout, stderr } = await workspace.run('demo', '--no-serve', '--json');
    const { signals, skipped } = JSON.parse(stdout);
    await workspace.remove();

    expect(status, stderr).toBe(0);
    expect(stderr).not.toContain('Warning');
    expect(stderr).toContain('clock is set to 2022-10-30');
    expect(signals.filter(({ tradable }) => tradable === false)).toEqual([]);
    expect(signals.map(({ strategy, type, simulated }) => [strategy, type, simulated])).toEqual([
      ['book', 'holdings', true],
      ['capesize-ffa', 'position', true],
      ['capesize-spot', 'estimate', true],
      ['ffa-trend', 'holdings', true],
      ['freight-demand', 'regime', false],
      ['gdp-allocation', 'allocation', true],
      ['gdp-nowcast', 'forecast', false],
      ['index-ranking', 'ranking', true],
      ['us-recession', 'regime', false],
      ['us-recession-blend', 'regime', false],
      ['us-recession-nowcast', 'regime', false],
    ]);
    expect(skipped.map(({ strategy }) => strategy)).toEqual([
      'freight-industry',
      'freight-recession',
      'freight-supply',
    ]);
    expect(skipped[1].reason).toMatch(/waiting for data: IPMANSICS, HTRUCKSSAAR.*FRED_API_KEY/);
    expect(Object.values<number>(signals[5].weights).reduce((sum, weight) => sum + weight)).toBeCloseTo(1, 12);
    expect(Object.values(signals[7].ranks).sort()).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9]);
    expect(signals[7].summary).toMatch(/^SIMULATED/);
  }, 300_000);
});

describe('a local workspace', () => {
  const strategy = (series: string, from = '2007-01-01') => `
decide: { every: month, from: ${from} }
features: { change: 'logdiff(${series}, 3)' }
regime: { inputs: [change], scale: { clip: 3 }, states: [recession, expansion] }
signal: { type: regime, state: recession, enter: [{ above: 0.9, for: 2 }] }
evaluate: { reference: USREC }`;
  let payrolls: Record<string, string>;
  const ownWorkspace = () => {
    const workspace = new TestWorkspace().write(payrolls);
    onTestFinished(() => workspace.remove());
    return workspace;
  };
  const publishDecember = async (workspace) =>
    (await workspace.json('run', 'payrolls', '--as-of', '2008-12-31')).signals[0];

  beforeAll(async () => {
    const example = await TestWorkspace.example();
    const files = ['feeds/macro.yaml', ...['PAYEMS', 'INDPRO', 'USREC'].map((name) => `data/macro/${name}.csv`)];
    payrolls = Object.fromEntries(files.map((path) => [path, example.read(path)]));
    payrolls['strategies/payrolls.yaml'] = strategy('PAYEMS');
    expect(existsSync(join(example.folder, '.leadline'))).toBe(false);
    expect(await example.run('init', '.')).toMatchObject({ status: 1, stderr: expect.stringContaining('already has') });
    await example.remove();
  });

  it('names the cause for each strategy that cannot run, and runs the rest', async () => {
    const workspace = ownWorkspace();
    const lines = workspace.read('data/macro/INDPRO.csv').split('\n');
    const part = (name: string, from: string, to: string) =>
      [`date,${name}`, ...lines.filter((line) => line >= from && line < to)].join('\n');
    workspace.write({
      'data/macro/more.csv': part('OLD', '1990', '2005'),
      'data/macro/young.csv': part('YOUNG', '2007', '2022'),
      'strategies/missing.yaml': strategy('PAYEMZ'),
      'strategies/stale.yaml': strategy('OLD'),
      'strategies/young.yaml': strategy('YOUNG'),
      'strategies/broken.yaml': strategy('PAYEMS').replace('inputs', 'imputs'),
    });
    const { status, stdout, stderr } = await workspace.run('run', '--as-of', '2008-12-31', '--json');
    expect(JSON.parse(stdout).signals).toMatchObject([
      { strategy: 'payrolls', asOf: '2008-12-31', period: '2008-11-01', state: 'recession', validUntil: '2009-01-31' },
    ]);
    expect(stderr).toContain('missing: waiting for data: PAYEMZ. Did you mean "PAYEMS"?');
    expect(stderr).toContain('stale: no signal for 2008-12-31: OLD is stale: its last period is 2004-12-01');
    expect(stderr).toContain('young: no signal for 2008-12-31: too little history');
    expect(stderr).toContain('broken: strategies/broken.yaml:4: regime.imputs: unknown key. Did you mean "inputs"?');
    expect(stderr).not.toMatch(/^\s+at /m);
    expect(status).toBe(1);
  });

  describe('while `serve` holds it', () => {
    let workspace, server, first;
    beforeAll(async () => {
      workspace = new TestWorkspace().write(payrolls);
      server = await workspace.serve();
      first = await publishDecember(workspace);
    });
    afterAll(() => workspace.remove());

    it("publishes the backtest's row, and only once", async () => {
      const { decisions } = await workspace.json('backtest', 'payrolls', '--from', '2008-06-01', '--to', '2010-01-01');
      expect(decisions).toHaveLength(19);
      expect(first).toMatchObject(decisions[6]);
      expect((await workspace.json('run', 'payrolls', '--as-of', '2009-01-15')).signals).toEqual([first]);
    });

    it('serves signals to a key, and to nobody else', async () => {
      const { key } = await workspace.json('keys', 'create', '--role', 'reader');
      const get = (path: string, headers = {}) => fetch(server.url + path, { headers });
      const authorization = `Bearer ${key}`;
      expect(
        (await (await get('/v1/signals/latest?strategy=payrolls', { authorization })).json()).signals,
      ).toMatchObject([first]);
      expect(await (await get(`/v1/signals/${first.id}`, { authorization })).json()).toMatchObject(first);
      const replies = await Promise.all([
        get('/v1/signals'),
        get('/v1/signals/none', { authorization }),
        get('/healthz'),
        get('/openapi.json'),
      ]);
      expect(replies.map(({ status }) => status)).toEqual([401, 404, 200, 200]);
    });

    it('explains a move since the decision before, or since the signal before where there is one', async () => {
      const publish = async (asOf: string) => (await workspace.json('run', 'payrolls', '--as-of', asOf)).signals[0];
      const may = await publish('2008-05-31');
      const { value, previousValue, refitEffect, releases, ...rest } = await workspace.json('explain', may.id);
      expect(value).toBe(may.probabilities.recession);
      expect(releases).toMatchObject([{ series: 'PAYEMS', newPeriods: 1, revisedPeriods: 0 }]);
      expect(previousValue + releases[0].effect + refitEffect).toBeCloseTo(value, 12);
      expect(rest).toMatchObject({ previousAsOf: '2008-04-30', revisionEffect: 0, timeEffect: 0 });
      expect(await workspace.json('explain', (await publish('2008-08-31')).id)).toMatchObject({
        previousAsOf: may.asOf,
        previousValue: value,
        releases: [{ newPeriods: 3 }],
      });
    });

    it('corrects a signal after a restatement, and still replays the old one', async () => {
      const workspace = ownWorkspace();
      await workspace.serve();
      const first = await publishDecember(workspace);
      workspace
        .edit('data/macro/PAYEMS.csv', /2008-11-01,.*/, '2008-11-01,137500')
        .edit('strategies/payrolls.yaml', 'clip: 3', 'clip: 4');
      await workspace.json('ingest', 'macro', '--restate');
      const [correction] = (await workspace.json('run', 'payrolls', '--as-of', '2008-12-31')).signals;
      expect(correction.corrects).toBe(first.id);
      expect(correction.probabilities).not.toEqual(first.probabilities);
      expect(await workspace.json('replay', first.id)).toMatchObject({
        ok: true,
        recomputed: { probabilities: first.probabilities },
      });
    });

    it('passes the audit of a sound strategy, and fails one whose data is dated before its time', async () => {
      const rows = workspace
        .read('data/macro/INDPRO.csv')
        .trim()
        .split('\n')
        .slice(-400)
        .map((line) => line.split(','));
      const early = rows.slice(3).map(([period, value], at) => `EARLY,${period},${rows[at][0]},${value}`);
      workspace.write({
        'feeds/early.yaml': 'source: file\npath: data/early.csv\nchecks: { future: false }\n',
        'data/early.csv': ['series,date,realtime_start,value', ...early].join('\n'),
        'strategies/leaky.yaml': strategy('EARLY', '2020-01-01'),
        'strategies/sound.yaml': strategy('INDPRO', '2020-01-01'),
      });
      expect(await workspace.json('audit', 'sound', '--dates', '3')).toMatchObject({ ok: true, checks: [{}, {}, {}] });
      const { status, stdout } = await workspace.run('audit', 'leaky', '--dates', '3', '--json');
      expect([status, JSON.parse(stdout).ok]).toEqual([1, false]);
    });

    it('opens again with everything in it after the server is killed', async () => {
      const before = await workspace.json('signals');
      await kill(server.child, 'SIGKILL');
      const { key } = server;
      const [series, signals] = await Promise.all([
        workspace.json('series', 'PAYEMS', '--as-of', '2008-12-06'),
        workspace.json('signals'),
      ]);
      expect(series.observations.at(-1)).toMatchObject({
        period: '2008-10-01',
        releasedOn: '2008-11-07',
        estimated: true,
      });
      expect(signals).toEqual(before);
      expect(signals.signals).toContainEqual(first);
      server = await workspace.serve();
      expect(server.key, 'the sign-in link').toBe(key);
      expect((await fetch(`${server.url}/v1/me`, { headers: { authorization: `Bearer ${key}` } })).status).toBe(200);
    });
  });
});
