// Runs the Dockerfile's build and start commands in a clean folder. It needs the registry, so it is not a test.
import assert from 'node:assert/strict';
import { execFileSync, spawn, type ChildProcess } from 'node:child_process';
import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import type { Check } from '@leadline/domain';
import { environmentPath, ENVIRONMENTS, kill, printed, provide, ROOT, startClusterServers } from '@leadline/testing';
import { Dockerfile, type Image } from './dockerfile';

const FEED = 'source: custom\nmodule: connectors/own.ts\n';
const CONNECTOR = `export default {
  fetch: async () => [{ source: 'own', content: 'date,OWN\\n2020-01-01,1\\n2020-02-01,2\\n2020-03-01,3' as string }],
};`;

provide('node22');
const root = mkdtempSync(join(tmpdir(), 'leadline-images-'));
const [context, scratch] = ['context', 'tmp'].map((name) => join(root, name));
const workspace = join(scratch, 'workspace');
const servers = await startClusterServers();
const children: ChildProcess[] = [];

/** Only root can take the image's user, to whom all but the scratch folder is then read-only. */
function optionsOf({ cwd, env, uid }: Image): { cwd: string; env: NodeJS.ProcessEnv } {
  assert.notEqual(uid, 0, 'the image runs as root');
  const cluster = servers.env;
  const own = { ...cluster, TMPDIR: scratch, LEADLINE_CUDA: env.LEADLINE_CUDA && 'cpu' };
  return { cwd, env: { ...env, ...own }, ...(process.getuid?.() === 0 && { uid, gid: uid }) };
}

function run(image: Image, ...args: string[]): string {
  return execFileSync(image.entrypoint[0], args, { ...optionsOf(image), encoding: 'utf8' });
}

function start(image: Image, ready: RegExp): Promise<RegExpExecArray> {
  const child = spawn(image.entrypoint[0], [...image.command, '--host', '127.0.0.1', '--port', '0'], optionsOf(image));
  children.push(child);
  return printed(child, ready);
}

async function checkCpu(image: Image): Promise<void> {
  const [url] = await start(image, /http:\/\/127\.0\.0\.1:\d+(?=\D)/);
  assert.ok((await fetch(`${url}/dashboard.js`)).ok, 'the dashboard is served');
  run(image, 'init', workspace);
  mkdirSync(image.env.LEADLINE_CONNECTORS_DIR, { recursive: true });
  writeFileSync(join(image.env.LEADLINE_CONNECTORS_DIR, 'own.ts'), CONNECTOR);
  writeFileSync(join(workspace, 'feeds/own.yaml'), FEED);
  run(image, '-C', workspace, 'apply');
  assert.match(run(image, 'run', 'gdp-nowcast', '--as-of', '2008-12-31', '--json'), /"probability":0\.\d/);
  assert.match(run(image, 'series', 'OWN'), /2020-03-01/);
}

async function checkCuda(image: Image): Promise<void> {
  await start(image, /"msg":"ready"/);
  const { checks } = JSON.parse(run(image, 'doctor', '--json')) as { checks: Check[] };
  assert.match(checks.find(({ name }) => name === 'gpu')?.detail ?? '', /TensorFlow 2\.19\.1/);
}

try {
  chmodSync(root, 0o755);
  for (const folder of [context, scratch]) mkdirSync(folder);
  chmodSync(scratch, 0o1777);
  execFileSync('sh', ['-c', `git archive HEAD | tar -x -C ${context}`], { cwd: ROOT });
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('LEADLINE_'));
  const env = {
    ...(Object.fromEntries(inherited) as Record<string, string>),
    PATH: [environmentPath('node22', 'bin'), process.env.PATH].join(delimiter),
    TENSORFLOW: ENVIRONMENTS.tensorflow.join(' '),
  };
  const dockerfile = new Dockerfile(join(context, 'infra/docker/Dockerfile'), { context, root, env });
  await checkCpu(dockerfile.build('cpu'));
  await checkCuda(dockerfile.build('cuda'));
  console.log("Both images' commands work, the CUDA one with a libtensorflow for CPUs");
} finally {
  await Promise.all(children.map((child) => kill(child, 'SIGKILL')));
  await servers.stop();
  rmSync(root, { recursive: true });
}
