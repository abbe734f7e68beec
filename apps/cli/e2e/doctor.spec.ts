import { readFileSync } from 'node:fs';
import { lacks, OPENSSL, POSTGRES, REDIS, startTlsServers, TestWorkspace, type TlsServers } from '@leadline/testing';
import { Redis } from 'ioredis';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';

describe.skipIf(lacks(POSTGRES) || lacks(REDIS) || lacks(OPENSSL))('servers behind a private CA', () => {
  let servers: TlsServers;
  const workspaces: TestWorkspace[] = [];

  function cluster(env = {}) {
    const { postgres, redis, ca } = servers;
    const urls = { LEADLINE_DATABASE_URL: postgres.url, LEADLINE_REDIS_URL: redis.url };
    workspaces.push(new TestWorkspace({ ...urls, NODE_EXTRA_CA_CERTS: ca, ...env }));
    return workspaces.at(-1)!;
  }

  async function failures(workspace: TestWorkspace) {
    const { status, stdout } = await workspace.run('doctor', '--json');
    const failed = JSON.parse(stdout).checks.filter((check) => check.status === 'failed');
    expect(status).toBe(Number(failed.length > 0));
    return Object.fromEntries(failed.map(({ name, detail }) => [name, detail]));
  }

  beforeEach(async () => {
    servers = await startTlsServers();
  });
  afterEach(() => Promise.all([servers.stop(), ...workspaces.splice(0).map((workspace) => workspace.remove())]));

  it('trusts neither without the CA, nor under another name', async () => {
    expect(await failures(cluster({ NODE_EXTRA_CA_CERTS: '' }))).toEqual({
      database: expect.stringContaining('certificate'),
      redis: expect.stringContaining('certificate'),
    });
    const misnamed = await failures(
      cluster({ LEADLINE_REDIS_URL: servers.redis.url.replace('localhost', '127.0.0.1') }),
    );
    expect(misnamed.redis).toContain('altnames');
  });

  it('reports missing migrations without applying them, and then missing workers', async () => {
    expect(await failures(cluster())).toEqual({ migrations: expect.stringContaining('Run `leadline migrate`') });
    expect((await cluster().json('migrate')).applied[0]).toMatch(/_initial$/);
    expect(Object.keys(await failures(cluster()))).toEqual([
      'ingestion',
      'features',
      'hmm-trainer',
      'ann-trainer',
      'publisher',
    ]);
  });

  it('starts no service on a Redis that evicts', async () => {
    const redis = new Redis(servers.redis.url, { tls: { ca: readFileSync(servers.ca) } });
    await redis.config('SET', 'maxmemory-policy', 'allkeys-lru');
    redis.disconnect();
    expect(await cluster().run('service', 'features')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('its maxmemory-policy is allkeys-lru. Set noeviction'),
    });
  });
});
