import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { createServer } from 'node:tls';
import { createLogger } from '@leadline/runtime';
import { lacks, REDIS, startRedis, startRelay } from '@leadline/testing';
import { Redis } from 'ioredis';
import { expect, it, onTestFinished, vi } from 'vitest';
import { JobQueue } from './job-queue';
import { redisInfo } from './redis-connection';

it.skipIf(lacks(REDIS))('fails its probe on a demoted primary, and follows the failover', async () => {
  const [old, promoted] = await Promise.all([startRedis(), startRedis()]);
  const relay = await startRelay(old.url);
  const queue = await JobQueue.cluster(relay.url, 30, createLogger('silent'));
  const done: unknown[] = [];
  const stop = queue.work('test', 1, async (data) => void done.push(data));
  const admin = new Redis(old.url);
  onTestFinished(async () => {
    admin.disconnect();
    await stop().then(() => queue.close());
    relay.stop();
    await Promise.all([old.stop(), promoted.stop()]);
  });
  const run = async (id: string) => {
    await vi.waitFor(() => queue.add('test', [{ id, data: id, priority: 1 }]), 60_000);
    await vi.waitFor(() => expect(done).toContain(id), 60_000);
  };

  await run('before');
  await admin.replicaof('127.0.0.1', new URL(promoted.url).port);
  await expect(queue.ping()).rejects.toThrow('READONLY');
  relay.target = promoted.url;
  await run('after');
  await queue.ping();
});

it('names the host in the TLS handshake', async () => {
  const names: string[] = [];
  const server = createServer({ SNICallback: (name, done) => done(new Error(String(names.push(name)))) });
  await once(server.listen(0, 'localhost'), 'listening');
  onTestFinished(() => void server.close());
  await expect(redisInfo(`rediss://localhost:${(server.address() as AddressInfo).port}`)).rejects.toThrow(
    'Cannot reach',
  );
  expect(names[0]).toBe('localhost');
});
