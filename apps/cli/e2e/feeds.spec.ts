import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { LeadlineClient } from '@leadline/client';
import { kill, lacksClusterServers, startClusterServers, TestWorkspace } from '@leadline/testing';
import { Redis } from 'ioredis';
import { parquetReadObjects } from 'hyparquet';
import { Client } from 'pg';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { finished } from './faults.fixture';

const WAIT = { timeout: 20_000, interval: 100 };
const EVERY_SECOND = "schedule: { cron: '* * * * * *', timeZone: Asia/Tokyo }";

const strategy = (series: string) => `
decide: { every: month, from: 2019-10-01 }
features: { level: ${series} }
regime: { inputs: [level], states: [low, high] }
signal: { type: regime, state: low, enter: [{ above: 0.9 }], exit: [{ below: 0.1 }] }`;

/** Monthly from January 2010. */
function table(name: string, months: number): string {
  const rows = Array.from({ length: months }, (_, at) => {
    const value = (Math.floor(at / 15) % 2 ? 100 : 120) + Math.sin(at * at) * 3;
    return `${new Date(Date.UTC(2010, at)).toISOString().slice(0, 10)},${value.toFixed(2)}\n`;
  });
  return `date,${name}\n${rows.join('')}`;
}

describe('a local server', () => {
  const files = {
    'feeds/sent.yaml': 'source: push',
    'feeds/plain.yaml': 'source: file\npath: data/plain.csv',
    'data/plain.csv': table('PLAIN', 120),
    'strategies/on-sent.yaml': strategy('SENT'),
    'strategies/on-plain.yaml': strategy('PLAIN'),
  };
  let workspace, server, key, client;
  const start = async (env?: Record<string, string>) => {
    server = await workspace.serve(env);
    key ??= (await workspace.json('keys', 'create', '--role', 'operator')).key;
    client = new LeadlineClient({ url: server.url, key });
  };
  const post = (path: string, body?: string | Uint8Array, headers = {}) =>
    fetch(`${server.url}/v1/${path}`, {
      method: 'POST',
      body,
      headers: { authorization: `Bearer ${key}`, ...headers },
    });
  const expectLiveRuns = async (strategies: string[]) => {
    const live = async () => (await client.runs()).filter(({ request }) => request.kind === 'live');
    const finished = async () => (await live()).map(({ strategy, status }) => `${strategy} ${status}`).sort();
    await vi.waitFor(async () => expect(await finished()).toEqual(strategies.map((name) => `${name} done`)), WAIT);
  };

  beforeEach(async () => {
    workspace = new TestWorkspace({ LEADLINE_CLOCK: '2020-02-20', LEADLINE_THREADS: '1' }).write(files);
    key = undefined;
    await start();
    await workspace.json('ingest');
    expect((await post('feeds/sent/push', gzipSync(table('SENT', 120)))).status).toBe(200);
    await expectLiveRuns(['on-sent']);
  });
  afterEach(() => workspace.remove());

  it('publishes from a push, once, and from `ingest` never', async () => {
    const again = await (await post('feeds/sent/push', gzipSync(table('SENT', 120)))).json();
    expect(again.result.feeds).toMatchObject([{ unchanged: 1, loads: [] }]);
    await expectLiveRuns(['on-sent']);
  });

  it('refuses a push that is unreadable, too large or for another kind of feed', async () => {
    const unreadable = await post('feeds/sent/push', 'date,SENT\n2020-01-01,x2\n2020-02-01,3\n2020-03-01,3\n');
    expect([unreadable.status, (await unreadable.json()).message]).toEqual([422, expect.stringContaining('x2')]);
    expect((await client.ledger.feedStatuses())[1]).toMatchObject({ feed: 'sent', failed: true });
    const [failed] = await client.runs();
    expect(failed).toMatchObject({
      status: 'failed',
      error: expect.stringMatching(/^feed sent was not loaded: .*x2/s),
    });
    expect((await client.run(failed.id)).result.feeds).toMatchObject([{ feed: 'sent', loads: [] }]);
    expect((await post('feeds/sent/push', new Uint8Array(33 * 2 ** 20))).status).toBe(413);
    expect((await post('feeds/plain/push', 'x')).status).toBe(400);
    expect((await post('feeds/none/push', 'x')).status).toBe(404);
  });

  it('runs again on a release and on a withdrawal, and still replays the first signal', async () => {
    const [signal] = await client.latestSignals('on-sent');
    const typo = JSON.stringify([{ series: 'SENT', date: '2020-01-01', value: 5000 }]);
    const { result } = await (await post('feeds/sent/push', typo, { 'content-type': 'application/json' })).json();
    const [{ id }] = result.feeds[0].quarantined;
    expect((await post(`quarantine/${id}/release`)).status).toBe(201);
    await expectLiveRuns(['on-sent', 'on-sent']);
    expect((await post(`quarantine/${id}/drop`)).status).toBe(400);

    const { batches } = await client.ledger.batches({ feed: 'sent' });
    expect(batches).toMatchObject([
      { kind: 'release', rows: 1 },
      { kind: 'delivery', source: 'push', read: 120, series: 1, rows: 120, hash: expect.stringMatching(/^\w{64}$/) },
    ]);
    await workspace.json('batches', 'withdraw', String(batches[1].id));
    await vi.waitFor(async () => expect((await client.runs())[0]).toMatchObject({ status: 'waiting' }), WAIT);
    expect(await workspace.json('replay', signal.id)).toMatchObject({ ok: true });
    await workspace.json('batches', 'restore', String(batches[1].id));
    await vi.waitFor(
      async () => expect((await client.runs())[0]).toMatchObject({ strategy: 'on-sent', status: 'done' }),
      WAIT,
    );
  });

  it('shows held values, undoes their release, and fails the run of a release that is refused', async () => {
    const push = async (value) =>
      (await (await post('feeds/sent/push', `date,SENT\n2019-12-01,${value}\n`)).json()).result.feeds[0];
    const [{ id }] = (await push(5000)).quarantined;
    const { changes, values } = await client.request('GET /v1/quarantine/{id}', { id });
    expect([changes, values.length, values.at(-1)]).toEqual([
      1,
      4,
      { period: '2019-12-01', stored: 97.11, held: 5000 },
    ]);

    const amend = async (action) => finished(client, await (await post(`quarantine/${id}/${action}`)).json());
    const newest = async () => (await client.series('SENT')).observations.at(-1).value;
    expect([(await amend('release')).status, await newest()]).toEqual(['done', 5000]);
    expect([(await amend('undo')).status, await newest()]).toEqual(['done', 97.11]);
    await amend('drop');
    await push(101);
    expect(await amend('release')).toMatchObject({ status: 'failed', error: expect.stringMatching(/a later batch/) });
  });

  it('exports CSV that holds no formula, and Parquet', async () => {
    await post('feeds/sent/push', 'date,=1+1\n2019-01-01,-1.5\n2019-02-01,2\n2019-03-01,3\n');
    await workspace.json('series', '=1+1', '--export', 'one.csv');
    expect(workspace.read('one.csv').split('\r\n')[1]).toBe(`"'=1+1",2019-01-01,-1.5,2019-03-17,estimated,false`);
    await workspace.json('series', '--feed', 'sent', '--export', 'all.parquet');
    const rows = await parquetReadObjects({
      file: new Uint8Array(readFileSync(join(workspace.folder, 'all.parquet'))).buffer,
    });
    expect(rows).toHaveLength(123);
    expect(rows.find(({ series }) => series === '=1+1')).toMatchObject({ period: new Date('2019-01-01'), value: -1.5 });
  });

  it('publishes once when a decision date passes with no new data', async () => {
    await kill(server.child);
    await start({ LEADLINE_CLOCK: '2020-03-02' });
    const dates = async () => (await client.latestSignals()).map(({ asOf }) => asOf);
    await vi.waitFor(async () => expect(await dates()).toEqual(['2020-02-29', '2020-02-29']), WAIT);
    await setTimeout(1500);
    expect((await client.runs()).filter(({ strategy }) => strategy === 'on-plain')).toHaveLength(1);
  });
});

describe.skipIf(lacksClusterServers())('two ingestion replicas', () => {
  it('start one run for each arrival, beside a failing feed and through a Redis flush', async (context) => {
    const servers = await startClusterServers();
    const env = { ...servers.env, LEADLINE_THREADS: '1' };
    const workspace = new TestWorkspace({ ...env, LEADLINE_CLOCK: '2020-02-20' }).write({
      'feeds/timed.yaml': `source: file\npath: data/timed.csv\n${EVERY_SECOND}`,
      'feeds/broken.yaml': `source: file\npath: data/broken.csv\n${EVERY_SECOND}`,
      'data/timed.csv': table('TIMED', 119),
      'data/broken.csv': 'nothing here\n',
      'strategies/on-timed.yaml': strategy('TIMED'),
      'strategies/on-other.yaml': strategy('OTHER'),
    });
    const [database, flusher] = [new Client(servers.postgres.url), new Redis(servers.redis.url)];
    context.onTestFinished(async () => {
      await Promise.all([workspace.remove(), database.end(), flusher.quit()]);
      await servers.stop();
    });
    await Promise.all([workspace.service('ingestion'), workspace.service('ingestion'), database.connect()]);
    const rows = async (sql: string) => (await database.query(sql)).rows;
    const live = async () => (await rows("select strategy from run where kind = 'live'")).map((row) => row.strategy);

    await vi.waitFor(async () => expect(await live()).toEqual(['on-timed']), WAIT);
    await flusher.flushall();
    workspace.write({ 'data/timed.csv': table('TIMED', 120) });
    await vi.waitFor(async () => expect(await live()).toHaveLength(2), WAIT);
    await setTimeout(2500);
    expect(await live()).toEqual(['on-timed', 'on-timed']);
    expect(await rows('select feed, failed from feed_state order by feed')).toEqual([
      { feed: 'broken', failed: true },
      { feed: 'timed', failed: false },
    ]);
  });
});
