import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { LeadlineClient } from '@leadline/client';
import { kill, lacksClusterServers, startClusterServers, TestWorkspace } from '@leadline/testing';
import { packWorkspace } from '@leadline/workspace';
import { zipSync } from 'fflate';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';

const FILES = {
  'feeds/rates.yaml': 'source: file\npath: data/rates/*.csv\n',
  'feeds/broker.yaml': 'source: custom\nmodule: connectors/broker.ts\n',
  'data/rates/RATE.csv': 'date,RATE\n2020-01-01,1\n2020-02-01,2\n2020-03-01,3\n',
  'strategies/calm.yaml': `decide: { every: month, from: 2020-01-01 }
features: { level: RATE }
regime: { inputs: [level], states: [low, high] }
signal: { type: regime, state: low }\n`,
};

describe.skipIf(lacksClusterServers())('a cluster that mounts no workspace', () => {
  let servers, pod, desk, client, server;
  const ingest = async () => {
    const { id } = await client.startRun({ kind: 'ingest' });
    return (await vi.waitUntil(async () => (await client.run(id)).result, { timeout: 60_000 })).feeds;
  };
  const refusalOf = (files) =>
    client.upkeep
      .apply(zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, Buffer.from(text)]))))
      .catch(({ message }) => message);

  beforeEach(async () => {
    servers = await startClusterServers();
    pod = new TestWorkspace(servers.env).write({
      'tmp/.keep': '',
      'installed/broker.ts': `export default { fetch: () => [{ source: 'broker', content: 'date,QUOTE\\n2020-01-01,7\\n2020-02-01,8\\n2020-03-01,9\\n' }] };`,
    });
    const { key } = await pod.json('keys', 'create', '--role', 'operator');
    server = await pod.serve({
      LEADLINE_CONNECTORS_DIR: join(pod.folder, 'installed'),
      LEADLINE_THREADS: '1',
      TMPDIR: join(pod.folder, 'tmp'),
    });
    client = new LeadlineClient({ url: server.url, key });
    desk = new TestWorkspace({ LEADLINE_SERVER: server.url, LEADLINE_KEY: key }).write(FILES);
  });
  afterEach(async () => {
    await Promise.all([pod?.remove(), desk?.remove()]);
    await servers.stop();
  });

  it('changes nothing on a dry run, then takes up each version without a restart, and keeps one on disk', async () => {
    const { applied, changes } = await desk.json('apply', '--dry-run');
    expect([applied, changes.map(({ path }) => path)]).toEqual([false, Object.keys(FILES).sort()]);
    await expect(client.startRun({ kind: 'live', strategy: 'calm' })).rejects.toThrow('`leadline apply` sends');

    expect(await client.upkeep.apply(await packWorkspace(desk.folder))).toMatchObject({ version: 1, applied: true });
    await ingest();
    expect((await client.listSeries()).map(({ name }) => name)).toEqual(['QUOTE', 'RATE']);

    desk.edit('data/rates/RATE.csv', /$/, '2020-04-01,4\n').edit('strategies/calm.yaml', 'state: low', 'state: high');
    const { stdout } = await desk.run('apply');
    expect(stdout).toMatch(/-signal: .*low }\n +\+signal: .*high }\n\nApplied version 2/);
    await ingest();
    expect((await client.series('RATE')).observations).toHaveLength(4);
    expect((await client.strategies())[0].definition.signal.state).toBe('high');
    expect(await client.upkeep.apply(await packWorkspace(desk.folder))).toEqual({
      version: 2,
      applied: false,
      changes: [],
    });
    expect((await client.admin.auditLog()).entries.filter(({ action }) => action === 'workspace.apply')).toHaveLength(
      2,
    );

    const unpacked = () => readdirSync(join(pod.folder, 'tmp')).filter((name) => name.startsWith('leadline-'));
    expect(unpacked()).toHaveLength(1);
    await kill(server.child);
    expect(unpacked()).toEqual([]);
  });

  it('names every problem, and applies nothing', async () => {
    await client.upkeep.apply(await packWorkspace(desk.folder));
    const message = await refusalOf({
      ...FILES,
      'data/rates/RATE.csv': 'date,RATE\n2020-01-01,1\n2020-02-31,2\n2020-03-01,3\n',
      'strategies/broken.yaml': 'decide: 3',
      'feeds/outside.yaml': 'source: file\npath: ../other.csv',
      'feeds/secret.yaml': 'source: postgres\nconnection: ${WAREHOUSE_URL}\nquery: select 1',
      'feeds/code.yaml': 'source: custom\nmodule: ../data/own.ts',
    });
    for (const cause of ['strategies/broken.yaml:1', 'RATE.csv', 'inside data/', 'LEADLINE_FEED_', 'may not load code'])
      expect(message).toContain(cause);
    expect((await client.strategies()).map(({ name }) => name)).toEqual(['calm']);
  });

  it('refuses what is no part of a workspace', async () => {
    for (const path of ['data/../x.csv', '/data/x.csv', 'connectors/own.ts', 'feeds/own.ts'])
      expect(await refusalOf({ ...FILES, [path]: 'x' })).toContain('expected feeds/NAME.yaml');
    expect(await refusalOf({ ...FILES, 'data/rates': 'x' })).toContain('both a file and a folder');
    expect(await refusalOf({ 'data/x.csv': 'x' })).toContain('no feed and no strategy');
    await expect(client.upkeep.apply(Buffer.from('text'))).rejects.toThrow('not a sound zip file');
  });
});
