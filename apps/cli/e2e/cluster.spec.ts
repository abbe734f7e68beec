import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  kill,
  lacks,
  lacksClusterServers,
  printed,
  startClusterServers,
  TENSORFLOW_ADDON,
  tensorflowEnv,
  TestWorkspace,
  type ClusterServers,
} from '@leadline/testing';
import * as tf from '@tensorflow/tfjs-core';
import '@tensorflow/tfjs-backend-cpu';
import { loadLayersModel } from '@tensorflow/tfjs-layers';
import { Client } from 'pg';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';

const SERVICES = ['ingestion', 'features', 'hmm-trainer', 'ann-trainer', 'publisher'];
const WAIT = { timeout: 60_000, interval: 50 };

const network = (settings: string, from = '2021-01-01') => `
decide: { every: quarter, from: ${from} }
features: { growth: logdiff(GDPC1), slow: growth <= expanding_mean(growth) }
network: { target: { type: next, of: slow }, inputs: [growth], scale: { clip: 3 }, ${settings} }
signal: { type: forecast }`;

describe.skipIf(lacksClusterServers())('a cluster of separate processes', () => {
  let servers: ClusterServers;
  let cluster: TestWorkspace;
  let database: Client;
  const services = new Map<string, ChildProcess>();
  const start = async (name: string) => services.set(name, await cluster.service(name));
  const rows = async (sql: string) => (await database.query(sql)).rows;

  beforeAll(async () => {
    servers = await startClusterServers();
    cluster = await TestWorkspace.example({
      ...servers.env,
      LEADLINE_THREADS: '1',
      LEADLINE_LOCK_SECONDS: '2',
    });
    cluster.write({ 'strategies/small.yaml': network('hidden: [3], epochs: 5') });
    await Promise.all(SERVICES.map((name) => start(name)));
    database = new Client(servers.postgres.url);
    await database.connect();
  });
  afterAll(async () => {
    await Promise.all([cluster.remove(), database.end()]);
    await servers.stop();
  });

  it('decides as local mode does, with all five services taking part', async () => {
    const local = await TestWorkspace.example();
    for (const strategy of ['gdp-allocation', 'freight-demand']) {
      const [ours, theirs] = await Promise.all(
        [cluster, local].map((workspace) => workspace.json('backtest', strategy, '--to', '2006-12-31')),
      );
      expect(ours.decisions.length).toBeGreaterThanOrEqual(20);
      expect(ours).toEqual(theirs);
    }
    const [ours, theirs] = await Promise.all(
      [cluster, local].map((workspace) => workspace.json('run', 'gdp-allocation', '--as-of', '2007-06-30')),
    );
    await local.remove();
    expect(ours.signals[0].id).toBe(theirs.signals[0].id);

    const workers = await rows(
      `select distinct stage, split_part(worker, ':', 2)::int as pid from task
      where run_id = '${ours.signals[0].lineage.run}' or job = 'load-feed'`,
    );
    expect(Object.fromEntries(workers.map(({ stage, pid }) => [stage, pid]))).toEqual(
      Object.fromEntries(SERVICES.map((name) => [name, services.get(name)!.pid])),
    );
  }, 240_000);

  it('exports a network that stock TensorFlow.js loads, and that gives the same answer', async () => {
    const [signal] = (await cluster.json('run', 'small', '--as-of', '2022-06-30')).signals;
    const { observations } = await cluster.json('series', 'GDPC1', '--as-of', '2022-06-30');
    const { folder } = await cluster.json('export', 'small', '--as-of', '2022-06-30');

    const { modelTopology, weightsManifest } = JSON.parse(readFileSync(join(folder, 'model.json'), 'utf8'));
    const weightData = new Uint8Array(readFileSync(join(folder, 'weights.bin'))).buffer;
    const model = await loadLayersModel(
      tf.io.fromMemory({ modelTopology, weightSpecs: weightsManifest[0].weights, weightData }),
    );
    const growth = Math.log(observations.at(-1).value / observations.at(-2).value);
    expect(model.predict(tf.tensor([[growth]])).dataSync()[0]).toBeCloseTo(signal.probability, 5);
  });

  describe('a long training job', () => {
    const long = (seed: number) =>
      `${network('hidden: [64, 64], epochs: 250, seeds: 40', '2022-07-01')}\nseed: ${seed}`;
    const checkpoints = () => rows("select key, created_at from artifact where kind = 'member' order by key");

    it('resumes from its finished members after its worker is killed', async () => {
      cluster.write({ 'strategies/long.yaml': long(1) });
      const finished = cluster.json('run', 'long', '--as-of', '2022-09-30');
      await vi.waitUntil(async () => (await checkpoints()).length > 0, WAIT);
      await Promise.all(['ann-trainer', 'publisher'].map((name) => kill(services.get(name)!, 'SIGKILL')));
      const saved = (await checkpoints()).length;
      // A member that was trained again would replace this marker with a sound result.
      await database.query("update artifact set bytes = $1 where kind = 'member' and key = $2", [
        Buffer.from('81a6737461747573a86469766572676564', 'hex'),
        (await checkpoints())[0].key,
      ]);
      await Promise.all(['ann-trainer', 'publisher'].map((name) => start(name)));

      expect(saved).toBeLessThan(40);
      expect((await finished).signals).toHaveLength(1);
      expect((await cluster.json('backtest', 'long', '--to', '2022-09-30')).warnings).toEqual([
        expect.stringContaining('diverged and was left out'),
      ]);
      expect(await checkpoints()).toEqual([]);
    });

    it('streams its progress, and stops when it is cancelled', async () => {
      cluster.write({ 'strategies/long.yaml': long(2).replace('epochs: 250', 'epochs: 100000') });
      const backtest = cluster.run('backtest', 'long');
      const run = await vi.waitUntil(
        async () => (await cluster.json('runs')).runs.find(({ note }) => /networks, epoch \d+, loss/.test(note)),
        WAIT,
      );
      await cluster.json('cancel', run.id);
      expect(await backtest).toMatchObject({
        status: 1,
        stderr: expect.stringContaining('long: the run was cancelled'),
      });
      // The trainer has one thread, so this finishes only if that is free again.
      expect((await cluster.json('run', 'small', '--as-of', '2022-09-30')).signals).toHaveLength(1);
    });
  });

  it('never publishes a network that diverged', async () => {
    cluster.write({
      'strategies/wild.yaml': network('hidden: [8, 8], activation: relu, learningRate: 1e30, epochs: 5'),
    });
    const { status, stderr } = await cluster.run('run', 'wild', '--as-of', '2022-06-30');
    expect([status, stderr]).toEqual([1, expect.stringContaining('training diverged for every seed')]);
  });

  describe.skipIf(lacks(TENSORFLOW_ADDON))('the CUDA queue', () => {
    it('has no worker that would pass a CPU off as a GPU', async () => {
      await expect(
        cluster.service('ann-trainer', { ...tensorflowEnv(), LEADLINE_CUDA: 'gpu', CUDA_VISIBLE_DEVICES: '' }),
      ).rejects.toThrow(/GPU/);
    });

    it('says what it waits for, then trains on TensorFlow as the CPU engine does', async () => {
      cluster.write({ 'strategies/moved.yaml': network('hidden: [3], epochs: 5') });
      await cluster.json('run', 'moved', '--as-of', '2022-06-30');
      cluster.edit('strategies/moved.yaml', 'epochs: 5', 'epochs: 5, device: cuda');
      const run = cluster.spawn(['run', 'moved', '--as-of', '2022-06-30']);
      await printed(run, /waiting for a worker on the ann-trainer-cuda queue/);
      const env = { ...tensorflowEnv(), LEADLINE_CUDA: 'cpu' };
      const [trainer] = await Promise.all([cluster.service('ann-trainer', env), once(run, 'exit')]);
      await kill(trainer);

      const signals = (await cluster.json('signals', 'moved')).signals.filter(({ asOf }) => asOf === '2022-06-30');
      expect(run.exitCode).toBe(0);
      // From the stored weights, bit for bit, and with no second CUDA task.
      expect(await cluster.json('replay', signals[0].id)).toMatchObject({ ok: true });
      expect(
        await rows("select count(*)::int from task where stage = 'ann-trainer-cuda' and finished_at is not null"),
      ).toEqual([{ count: 1 }]);
      expect(signals[0].probability).toBeCloseTo(signals.at(-1).probability, 4);
    });
  });
});

it("refuses half of a cluster's settings", async () => {
  const workspace = new TestWorkspace({ LEADLINE_DATABASE_URL: 'postgresql://127.0.0.1/leadline' });
  expect((await workspace.run('signals')).stderr).toContain('needs both LEADLINE_DATABASE_URL and LEADLINE_REDIS_URL');
  await workspace.remove();
});
