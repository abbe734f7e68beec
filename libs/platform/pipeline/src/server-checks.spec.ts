import { expect, it } from 'vitest';
import { judgeDatabase, judgeQueue, judgeRedis } from './server-checks';

const REMOTE = 'postgresql://db.example/leadline';
const sound = { version: '17.2', isReplica: false, isDurable: true, connections: 20, maxConnections: 100 };

it.each([
  [{}, REMOTE, 'ok'],
  [{ connections: 90 }, REMOTE, 'warning'],
  [{ isReplica: true }, REMOTE, 'failed'],
  [{ isDurable: false }, REMOTE, 'failed'],
  [{ isDurable: false }, 'postgresql://127.0.0.1/leadline', 'warning'],
])('judges PostgreSQL with %o at %s: %s', (facts, url, status) => {
  expect(judgeDatabase({ ...sound, ...facts }, url).status).toBe(status);
});

it.each([
  [{}, 'ok'],
  [{ aof_enabled: '0' }, 'warning'],
  [{ maxmemory_policy: undefined }, 'warning'],
  [{ maxmemory_policy: 'volatile-lru', aof_enabled: '0' }, 'failed'],
  [{ cluster_enabled: '1' }, 'failed'],
  [{ role: 'slave' }, 'failed'],
])('judges Redis with %o: %s', (info, status) => {
  expect(judgeRedis({ maxmemory_policy: 'noeviction', ...info }).status).toBe(status);
});

it.each([
  ['features', 0, [], 'failed'],
  ['features', 9, [null], 'ok'],
  ['ann-trainer-cuda', 0, [], 'ok'],
  ['ann-trainer-cuda', 1, [], 'failed'],
  ['ann-trainer-cuda', 1, ['GPU (TensorFlow 2.19.1)'], 'ok'],
  ['ann-trainer-cuda', 1, ['CPU (TensorFlow 2.19.1)'], 'warning'],
])('judges %s with %i waiting and workers on %o: %s', (stage, waiting, devices, status) => {
  const workers = devices.map((device) => ({ id: 'pod:1', device }));
  expect(judgeQueue({ stage, waiting, active: 0, waitSeconds: 0, workers }).status).toBe(status);
});
