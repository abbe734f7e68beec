import { lacks, POSTGRES, startPostgres, startRelay } from '@leadline/testing';
import { Client } from 'pg';
import { afterAll, beforeAll, describe, it } from 'vitest';
import { exclusively } from './database';
import { migrate, readMigrations } from './migrations';
import { isOutage } from './outage';
import { Store } from './store';

describe.skipIf(lacks(POSTGRES)).concurrent('a store on a server in Tokyo', () => {
  let server;
  let count = 0;
  beforeAll(async () => void (server = await startPostgres('--timezone=Asia/Tokyo')));
  afterAll(() => server.stop());

  /** A new database, behind a relay. */
  async function open(onTestFinished, prepare?) {
    const [admin, name] = [new Client(server.url), `own${count++}`];
    await admin.connect();
    await admin.query(`create database ${name}`).finally(() => admin.end());
    const url = server.url.replace(/postgres$/, name);
    const [relay, direct] = [await startRelay(url), new Client(url)];
    await direct.connect();
    await prepare?.(direct);
    const store = await Store.cluster(relay.url);
    onTestFinished(() => Promise.all([store.close(), direct.end()]).finally(relay.stop));
    return { store, relay, direct };
  }

  it('stores the times that it is given, and keeps a new push', async ({ expect, onTestFinished }) => {
    const { store, direct } = await open(onTestFinished);
    const { pausedAt } = await store.signals.pause('odds', 'a test');
    expect((await direct.query('select paused_at from pause')).rows[0].paused_at.toISOString()).toBe(pausedAt);
    const first = await store.feeds.putUpload(Buffer.from('a'));
    await store.feeds.putUpload(Buffer.from('b'));
    expect(await store.feeds.upload(first)).toBeDefined();
  });

  it('mends the times and the audit entries of version 0.1.0', async ({ expect, onTestFinished }) => {
    const { store } = await open(onTestFinished, async (direct) => {
      const session = { script: (sql) => direct.query(sql), query: (sql, values) => direct.query(sql, values) };
      await migrate(session, readMigrations().slice(0, 5));
      await direct.query(`insert into audit_entry (at, actor, action, target, details)
        values ('2027-01-02 12:00:00', 'a', 'webhook.add', 'w', '{"url": "https://oms.test:8443/t0ken", "label": "x"}')`);
    });
    const [{ at, details }] = (await store.audit.page({})).entries;
    expect([at, details]).toEqual(['2027-01-02T12:00:00.000Z', { host: 'oms.test', label: 'x' }]);
  });

  it('fails a query on a dead connection, frees its lock and recovers', async ({ expect, onTestFinished }) => {
    const { store, relay } = await open(onTestFinished);
    await Promise.all([store.ping(), store.ping(), store.ping()]);
    const cutOff = exclusively(store.database, 'ledger', async (transaction) => {
      relay.deaden();
      await transaction.$queryRaw`select 1`;
    });
    await expect(cutOff).rejects.toSatisfy(isOutage);
    expect(await exclusively(store.database, 'ledger', async () => 'free')).toBe('free');
  });

  it('fails a query while the network is down, and recovers', async ({ expect, onTestFinished }) => {
    const { store, relay } = await open(onTestFinished);
    await store.ping();
    relay.isDown = true;
    relay.deaden();
    const failures = await Promise.all([store.ping(), store.keys.list()].map((query) => query.catch(isOutage)));
    expect(failures).toEqual([true, true]);
    relay.isDown = false;
    expect(await store.keys.list()).toEqual([]);
  });

  it('lets a slow query finish', async ({ expect, onTestFinished }) => {
    const { store } = await open(onTestFinished);
    expect(await store.database.$queryRaw`select 7 as answer from pg_sleep(8)`).toEqual([{ answer: 7 }]);
  });
});
