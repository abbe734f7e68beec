import { once } from 'node:events';
import { cpSync, renameSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { LeadlineClient } from '@leadline/client';
import { madeUpWorkspace, monthEnd, TestWorkspace } from '@leadline/testing';
import { expect, it, onTestFinished } from 'vitest';
import { finished } from './faults.fixture';

async function serving(files: Record<string, string>) {
  const workspace = new TestWorkspace({ LEADLINE_THREADS: '1', LEADLINE_LOG_LEVEL: 'debug' }).write(files);
  onTestFinished(() => workspace.remove());
  const { url, child } = await workspace.serve();
  const log: string[] = [];
  child.stderr!.on('data', (text) => log.push(String(text)));
  const client = new LeadlineClient(JSON.parse(workspace.read('.leadline/holder.json')).server);
  const run = async (request) => finished(client, await client.startRun(request));
  return { workspace, url, client, run, log };
}

it('holds a paused strategy under a new name, forgets a deleted one, and leaves the original alone in a copy', async () => {
  const files = madeUpWorkspace(122, 'hidden: [2], epochs: 1, seeds: 1');
  const { workspace, client, run } = await serving({
    ...files,
    'strategies/other.yaml': files['strategies/odds.yaml'],
  });
  const path = (name: string) => join(workspace.folder, 'strategies', `${name}.yaml`);
  const live = (strategy: string) => run({ kind: 'live', strategy, asOf: monthEnd(120) });
  const latest = async () => (await client.latestSignals()).map(({ strategy }) => strategy);
  await run({ kind: 'ingest' });
  await live('odds');
  await client.admin.pause('odds', 'bad quotes');

  renameSync(path('odds'), path('evens'));
  expect(await live('evens')).toMatchObject({ status: 'waiting', error: expect.stringMatching(/odds.*bad quotes/) });
  expect(await live('other')).toMatchObject({ status: 'done' });
  expect(await latest()).toEqual(['other']);
  expect(await client.admin.resume('evens')).toEqual({ wasPaused: true });
  expect(await live('evens')).toMatchObject({ status: 'done' });
  rmSync(path('other'));
  await expect.poll(latest, { timeout: 30_000 }).toEqual(['evens']);

  await client.admin.addWebhook({ url: 'http://127.0.0.1:1/never-allowed' });
  const copy = new TestWorkspace();
  onTestFinished(() => copy.remove());
  cpSync(workspace.folder, copy.folder, { recursive: true });
  expect(await copy.run('pause', 'evens', '--reason', 'a trial')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('its webhooks are disabled'),
  });
  expect(await client.admin.resume('evens')).toEqual({ wasPaused: false });
  expect(await client.admin.webhooks()).toMatchObject([{ disabled: false }]);

  const { file } = await workspace.json('backup', 'desk.gz');
  const [rehearsal, successor] = [new TestWorkspace(), new TestWorkspace()];
  onTestFinished(async () => void (await Promise.all([rehearsal.remove(), successor.remove()])));
  for (const restored of [rehearsal, successor]) restored.write(files);
  expect((await rehearsal.run('restore', file)).stderr).toMatch(/is disabled. `leadline webhooks enable \w+`/);
  expect(await successor.run('restore', file, '--take-over')).toMatchObject({
    status: 0,
    stderr: expect.not.stringContaining('is disabled'),
  });
});

it("keeps a feed's token from scoped keys and from the log", async () => {
  const source = createServer(({ url }, response) => response.writeHead(403).end(`Cannot GET ${url}`));
  await once(source.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void source.close());
  const feed = `source: http\nurl: http://127.0.0.1:${source.address().port}/s3cr3t-t0ken/a.csv\n`;
  const { url, client, run, log } = await serving({ ...madeUpWorkspace(3), 'feeds/vendor.yaml': feed });
  const { key } = await client.admin.createKey({ role: 'operator', strategies: ['odds'] });
  const scoped = new LeadlineClient({ url, key });

  const seen = JSON.stringify(await finished(scoped, await scoped.startRun({ kind: 'ingest' })));
  expect(seen).toContain('403');
  expect(seen + log.join('')).not.toContain('t0ken');
  expect(JSON.stringify(await run({ kind: 'ingest' }))).toContain('t0ken');
});

it('stops with a plain message when the store cannot be written, and loses nothing', async () => {
  const workspace = new TestWorkspace().write(madeUpWorkspace(3));
  onTestFinished(() => workspace.remove());
  await workspace.json('pause', 'odds', '--reason', 'kept');
  const output = await workspace.shell('set +x; (ulimit -f 8; leadline resume odds) 2>&1 || echo failed');
  expect(output).toMatch(/^error: Cannot write to .*Nothing that was stored is lost.*\nfailed\n$/);
  expect(await workspace.json('resume', 'odds')).toMatchObject({ wasPaused: true });
});
