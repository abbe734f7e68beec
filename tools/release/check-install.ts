// Installs Leadline as a user would, outside the checkout. It needs the registry, so it is a CI step and not a test.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { environmentPath, kill, printed, provide, ROOT } from '@leadline/testing';

const CLI = 'node_modules/leadline/dist/leadline.js';
const scratch = mkdtempSync(join(tmpdir(), 'leadline-install-'));
// What `npm run` adds would pass this checkout's .npmrc on to the user's install.
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => name !== 'npm_config_ignore_scripts'));
const run = (cwd: string, program: string, ...args: string[]): string =>
  execFileSync(program, args, { cwd, env, encoding: 'utf8' });

function install(name: string, source: string): string {
  const project = join(scratch, name);
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  run(project, 'npm', 'install', '--loglevel=error', source);
  const lock = JSON.parse(readFileSync(join(project, 'package-lock.json'), 'utf8')) as {
    packages: Record<string, { hasInstallScript?: boolean; optional?: boolean }>;
  };
  const scripted = Object.entries(lock.packages).filter(([, each]) => each.hasInstallScript && !each.optional);
  assert.deepEqual(scripted, [], 'no install script may compile or download anything');
  return project;
}

function checkLibraries(project: string, node: string): void {
  copyFileSync(join(ROOT, 'tools/release/consumer.ts.txt'), join(project, 'consumer.ts'));
  run(
    project,
    node,
    join(ROOT, 'node_modules/typescript/bin/tsc'),
    '--strict',
    '--module',
    'nodenext',
    '--target',
    'es2023',
    'consumer.ts',
  );
  assert.equal(run(project, node, 'consumer.js').trim(), 'converged trained 1 function');
}

async function checkDemo(project: string, node: string): Promise<void> {
  const workspace = mkdtempSync(join(project, 'demo-'));
  run(project, node, CLI, 'init', workspace);
  // This one goes through all five services, both kinds of kernel and the optimiser. The tests run the whole demo.
  const others = readdirSync(join(workspace, 'strategies')).filter((file) => file !== 'gdp-allocation.yaml');
  for (const file of others) rmSync(join(workspace, 'strategies', file));
  const demo = spawn(node, [CLI, '-C', workspace, 'demo', '--port', '0'], { cwd: project, env });
  try {
    const [, url] = await printed(demo, /(http:\/\/127\.0\.0\.1:\d+)[^]*The dashboard is complete/);
    const script = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(url)).text());
    assert.ok(script && (await fetch(new URL(script[1], url))).ok, 'the dashboard is served');
    const { signals } = JSON.parse(run(workspace, node, join(project, CLI), 'signals', '--json')) as {
      signals: unknown[];
    };
    assert.equal(signals.length, 1);
  } finally {
    await kill(demo);
  }
}

provide('node24');
const tarball = join(scratch, run(ROOT, 'npm', 'pack', '--silent', '--pack-destination', scratch).trim());
const projects = { tarball: install('tarball', tarball), git: install('git', `git+${pathToFileURL(ROOT).href}`) };
for (const node of [process.execPath, environmentPath('node24', 'bin', 'node')]) {
  for (const [source, project] of Object.entries(projects)) {
    checkLibraries(project, node);
    await checkDemo(project, node);
    console.log(
      `Installed from ${source}, the demo and the libraries work on Node ${run(project, node, '--version').trim()}`,
    );
  }
}
rmSync(scratch, { recursive: true });
