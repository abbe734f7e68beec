import { execFile, spawn } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { kill, lacksClusterServers, printed, ROOT, startClusterServers, TestWorkspace } from '@leadline/testing';
import { expect, it, onTestFinished, vi } from 'vitest';

const SERVICES = ['ingestion', 'features', 'hmm-trainer', 'ann-trainer', 'publisher', 'api'];

const nx = async (...args) =>
  (await promisify(execFile)(join(ROOT, 'node_modules/.bin/nx'), args, { cwd: ROOT })).stdout;

it.skipIf(lacksClusterServers())('runs each service alone from its own bundle, and stops it cleanly', async () => {
  const servers = await startClusterServers();
  const workspace = new TestWorkspace(servers.env);
  const options = { cwd: workspace.folder, env: { ...process.env, ...servers.env, LEADLINE_THREADS: '1' } };
  const children = SERVICES.map((name) =>
    spawn(process.execPath, [join(ROOT, 'dist/apps', name, 'main.js'), '--port', '0'], options),
  );
  onTestFinished(async () => {
    await Promise.all([workspace.remove(), ...children.map((child) => kill(child, 'SIGKILL'))]);
    await servers.stop();
  });
  await Promise.all(children.map((child) => printed(child, /"msg":"ready"/)));

  const pidsByStage = async () =>
    (await workspace.json('queues')).queues.flatMap(({ stage, workers }) =>
      workers.map(({ id }) => [stage, Number(id.split(':').at(-1))]),
    );
  const expected = SERVICES.slice(0, -1).map((name, at) => [name, children[at].pid]);
  await vi.waitFor(async () => expect(await pidsByStage()).toEqual(expected), { timeout: 30_000 });
  await Promise.all(children.map((child) => kill(child)));
  expect(children.map(({ exitCode }) => exitCode)).toEqual(SERVICES.map(() => 0));
});

it('lets no service depend on another', async () => {
  const { dependencies } = JSON.parse(await nx('graph', '--print')).graph;
  const reachedFrom = (name) => dependencies[name]?.flatMap(({ target }) => [target, ...reachedFrom(target)]) ?? [];
  for (const name of SERVICES) {
    const reached = new Set(reachedFrom(name));
    expect([reached.has('pipeline'), SERVICES.filter((other) => reached.has(other))], name).toEqual([true, []]);
  }
});
