import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { LeadlineClient } from '@leadline/client';
import { lacksClusterServers, madeUpWorkspace, monthEnd, startClusterServers, TestWorkspace } from '@leadline/testing';
import { Client } from 'pg';
import { describe, expect, it, onTestFinished } from 'vitest';
import { finished } from './faults.fixture';

const RELEASES = join(import.meta.dirname, 'releases');

describe.skipIf(lacksClusterServers()).each(readdirSync(RELEASES))('the data of release %s', (release) => {
  it('is restored locally, moves to a cluster, and keeps its signals whole through a prune', async () => {
    const { signals } = JSON.parse(readFileSync(join(RELEASES, release, 'signals.jsonl'), 'utf8'));
    const servers = await startClusterServers();
    const local = new TestWorkspace().write(madeUpWorkspace(126));
    const pod = new TestWorkspace({
      ...servers.env,
      LEADLINE_THREADS: '1',
    });
    const database = new Client(servers.postgres.url);
    await database.connect();
    onTestFinished(async () => {
      await Promise.all([local.remove(), pod.remove(), database.end()]);
      await servers.stop();
    });

    await local.json('restore', join(RELEASES, release, 'backup.gz'));
    const [{ file }, { url }] = await Promise.all([local.json('backup', 'moved.gz'), pod.serve()]);
    expect(statSync(file).mode & 0o077).toBe(0);
    await pod.json('restore', file);
    const { key } = await pod.json('keys', 'create', '--role', 'operator');
    const client = new LeadlineClient({ url, key });
    const resultOf = async (request) => (await finished(client, await client.startRun(request))).result;
    expect(signals).toHaveLength(2);
    expect((await client.signals()).signals).toMatchObject(signals);
    for (const { id } of signals) expect(await resultOf({ kind: 'replay', signal: id })).toMatchObject({ ok: true });

    Object.assign(local.env, { LEADLINE_SERVER: url, LEADLINE_KEY: key });
    await local.json('apply');
    expect(await client.admin.resume('odds')).toEqual({ wasPaused: true });
    await resultOf({ kind: 'ingest' });
    const { signal } = await resultOf({ kind: 'live', strategy: 'odds', asOf: monthEnd(125) });

    await database.query("update artifact set used_at = now() - interval '1 day'");
    const { runs, tasks, artifacts } = await local.json('prune', '--keep-days', '0');
    expect(Math.min(runs, tasks, artifacts)).toBeGreaterThan(0);
    expect(await resultOf({ kind: 'explain', signal: signal.id })).toMatchObject({ signal: signal.id });
    const jobs = await database.query(
      "select job from task join run on id = run_id where kind = 'explain' order by index",
    );
    expect(jobs.rows).toEqual([{ job: 'plan' }, { job: 'explain' }]);
    expect(await resultOf({ kind: 'replay', signal: signal.id })).toMatchObject({ ok: true });
    expect((await local.json('backup', 'through-the-api.gz')).bytes).toBeGreaterThan(1000);
  }, 300_000);
});
