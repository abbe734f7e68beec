import { expect, it } from 'vitest';
import { readSettings } from './settings';

const [DATABASE, REDIS] = ['postgresql://db.example/leadline?sslmode=verify-full', 'rediss://cache.example'];
const read = (database: string, redis: string, env = {}) =>
  readSettings('.', { LEADLINE_DATABASE_URL: database, LEADLINE_REDIS_URL: redis, ...env });

it.each([
  [DATABASE, REDIS],
  ['postgres://u:p@localhost/leadline', 'redis://127.0.0.1:6379'],
  ['postgresql://[::1]/leadline', 'redis://[::1]'],
  ['postgresql://localhost/leadline?host=/run/postgresql', REDIS],
])('accepts %s with %s', (database, redis) => {
  expect(read(database, redis).cluster).toEqual({ databaseUrl: database, redisUrl: redis });
});

it.each([
  ['postgresql://db.example/leadline', REDIS, 'sslmode=verify-full'],
  ['postgresql://db.example/leadline?sslmode=no-verify', REDIS, 'sslmode=verify-full'],
  [`${DATABASE}&sslmode=disable`, REDIS, 'sslmode=verify-full'],
  ['postgresql://localhost/leadline?host=db.example', REDIS, 'sslmode=verify-full'],
  ['postgresql://127.0.0.1.example/leadline', REDIS, 'sslmode=verify-full'],
  [DATABASE, 'redis://cache.example', 'rediss://'],
])('refuses %s with %s, unless plain text is allowed', (database, redis, remedy) => {
  expect(() => read(database, redis)).toThrow(remedy);
  expect(read(database, redis, { LEADLINE_ALLOW_PLAINTEXT: 'true' }).cluster).toBeDefined();
});

it('refuses to skip the check of certificates', () => {
  expect(() => read(DATABASE, REDIS, { NODE_TLS_REJECT_UNAUTHORIZED: '0' })).toThrow('NODE_EXTRA_CA_CERTS');
});
