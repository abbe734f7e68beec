import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { kill, lacksClusterServers, madeUpWorkspace, startClusterServers, TestWorkspace } from '@leadline/testing';
import { Client } from 'pg';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { finished, PATIENCE, Replica, startServer } from './faults.fixture';

const FILES = {
  ...madeUpWorkspace(130),
  'strategies/poison.yaml': `${madeUpWorkspace(0)['strategies/odds.yaml']}seed: 666\n`,
  'crash.cjs': `if (!require('node:worker_threads').isMainThread) {
    const { stringify } = JSON;
    JSON.stringify = (...args) => (stringify(...args)?.includes('"seed":666') ? process.exit(7) : stringify(...args));
  }`,
  'feeds/fatal.yaml': 'source: custom\nmodule: fatal.ts',
  'fatal.ts': `export default { fetch: () => new Promise(() => setTimeout(() => process.kill(process.pid, 'SIGKILL'), 200)) };`,
  'feeds/slow.yaml': 'source: custom\nmodule: slow.ts',
  'slow.ts': 'export default { fetch: () => new Promise((resolve) => setTimeout(resolve, 1000, [])) };',
  'feeds/deaf.yaml': 'source: custom\nmodule: deaf.ts',
  'deaf.ts': `import { writeFileSync } from 'node:fs';
    export default { fetch: () => (process.env.HANG ? new Promise(() => writeFileSync('hanging', '')) : []) };`,
};

describe.skipIf(lacksClusterServers())('a cluster', () => {
  let servers, workspace, database, api, client;
  const taskOf = async ({ id }) => (await database.query('select * from task where run_id = $1', [id])).rows[0];
  const ingest = (feed) => client.startRun({ kind: 'ingest', feed });
  const startWorker = (service) => {
    const worker = new Replica(workspace, ['service', service], { NODE_OPTIONS: '--require ./crash.cjs' });
    onTestFinished(() => worker.retire());
    return worker;
  };

  beforeAll(async () => {
    servers = await startClusterServers();
    workspace = new TestWorkspace({
      ...servers.env,
      LEADLINE_THREADS: '1',
      LEADLINE_LOCK_SECONDS: '1',
    }).write(FILES);
    api = await startServer(
      workspace,
      ['service', 'api'],
      (await workspace.json('keys', 'create', '--role', 'operator')).key,
    );
    ({ client } = api);
    database = new Client(servers.postgres.url);
    await Promise.all([database.connect(), api.replica.ready()]);
  });
  afterAll(async () => {
    await Promise.all([api.stop(), database.end()]);
    await Promise.all([workspace.remove(), servers.stop()]);
  });

  it('gets work back on SIGTERM, even work that heeds no signal, and counts nothing against it', async () => {
    const stopped = await workspace.service('ingestion', { HANG: '1' });
    const run = await ingest('deaf');
    await vi.waitUntil(() => existsSync(join(workspace.folder, 'hanging')), PATIENCE);
    await kill(stopped);
    expect([stopped.exitCode, await taskOf(run)]).toMatchObject([0, { reported_at: null, worker: null }]);

    startWorker('ingestion');
    expect(await finished(client, run)).toMatchObject({ status: 'done' });
    expect(await taskOf(run)).toMatchObject({ deaths: 0, failures: 0 });
  });

  it('fails the run of a job that always crashes its thread, and moves on', async () => {
    const [, features] = ['ingestion', 'features'].map(startWorker);
    await finished(client, await ingest('made-up'));
    const [poison, sound] = await Promise.all(
      ['poison', 'odds'].map((strategy) => client.startRun({ kind: 'backtest', strategy })),
    );
    expect(await finished(client, poison)).toMatchObject({ error: 'features failed: worker exited with code: 7' });
    await vi.waitUntil(async () => (await client.run(sound.id)).stage === 'hmm-trainer', PATIENCE);
    expect(features.crashes).toEqual([]);
  });

  it('fails the run of a job that always kills its process, and not those that died beside it', async () => {
    const worker = startWorker('ingestion');
    const [fatal, ...bystanders] = await Promise.all(['fatal', 'slow', 'slow'].map(ingest));
    for (const run of bystanders) expect(await finished(client, run)).toMatchObject({ status: 'done' });
    expect(await finished(client, fatal)).toMatchObject({
      status: 'failed',
      error: expect.stringContaining("the worker's process died 8 times on the same job"),
    });
    expect(await finished(client, await ingest('slow'))).toMatchObject({ status: 'done' });
    expect(worker.crashes).toHaveLength(8);
  }, 300_000);
});
