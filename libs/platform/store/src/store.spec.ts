import { lacks, POSTGRES, startPostgres, type TestServer } from '@leadline/testing';
import { Client } from 'pg';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { migrate, readMigrations } from './migrations';
import type { Pin } from './runs.repository';
import { Store } from './store';

describe.skipIf(lacks(POSTGRES))('on PostgreSQL', () => {
  let server: TestServer;
  let stores: Store[];
  beforeAll(async () => {
    server = await startPostgres();
    stores = await Promise.all([1, 2, 3].map(() => Store.cluster(server.url)));
  });
  afterAll(async () => {
    await Promise.all(stores.map((store) => store.close()));
    await server.stop();
  });

  it('migrates once when services start together', async () => {
    expect(await stores[0].database.$queryRaw`select 1 from _prisma_migrations`).toHaveLength(readMigrations().length);
  });

  it('refuses a database from a newer release or with an edited migration, and rolls back one that fails', async () => {
    const client = new Client(server.url);
    await client.connect();
    const session = {
      script: (sql: string) => client.query(sql),
      query: (sql: string, values?: unknown[]) => client.query(sql, values),
    };
    const migrations = readMigrations();
    await expect(migrate(session, [])).rejects.toThrow('written by a newer Leadline');
    await expect(
      migrate(
        session,
        migrations.map(({ name }) => ({ name, sql: '' })),
      ),
    ).rejects.toThrow('differs');
    await expect(
      migrate(session, [...migrations, { name: '9', sql: 'create table half (a int); select 1 / 0' }]),
    ).rejects.toThrow('division');
    expect((await client.query("select to_regclass('half') as found")).rows).toEqual([{ found: null }]);
    await client.end();
  });

  it.each(['observation', 'signal'])('never lets a row of %s change', async (table) => {
    await expect(stores[0].database.$executeRawUnsafe(`delete from ${table}`)).rejects.toThrow(
      'never changed or deleted',
    );
  });

  const task = (stage, ...waitsFor) => ({ job: stage, stage, payload: {}, waitsFor });

  it('opens a task as soon as those that it names have finished, whatever their stages', async () => {
    const [{ runs }] = stores;
    const { id: runId } = await runs.create({ kind: 'live', strategy: 'test' }, null, [task('features')]);
    const finish = async (stage, index, result = {}) =>
      (await runs.finish({ runId, stage, index }, result)).map((opened) => opened.index);
    const tasks = [task('ann-trainer'), task('ann-trainer'), task('hmm-trainer', 0), task('features', 1, 2)];
    expect(await finish('features', 0, { plan: { pin: { to: 1 }, tasks } })).toEqual([1, 2]);
    expect(await finish('ann-trainer', 1)).toEqual([3]);
    expect(await finish('hmm-trainer', 3)).toEqual([]);
    expect(await finish('ann-trainer', 2)).toEqual([4]);
    expect(await finish('features', 4)).toEqual([]);
    expect(await runs.find(runId)).toMatchObject({ status: 'done', stage: 'features' });
  });

  it('opens a task exactly once, however those that it waits for race or repeat', async () => {
    const [{ runs }] = stores;
    const { id: runId } = await runs.create({ kind: 'live', strategy: 'test' }, null, [task('features')]);
    const tasks = [...Array(6).fill(task('features')), task('publisher', 0, 1, 2, 3, 4, 5)];
    const features = await runs.finish(
      { runId, stage: 'features', index: 0 },
      { plan: { pin: { to: 1 } as Pin, tasks } },
    );
    expect(await stores[0].tasks.claim({ runId, stage: 'publisher', index: 7 }, 'early', 30)).toBeUndefined();

    const opened = await Promise.all(
      stores.flatMap((store) => features.map(({ stage, index }) => store.runs.finish({ runId, stage, index }, {}))),
    );
    expect(opened.flat()).toEqual([{ runId, stage: 'publisher', index: 7, kind: 'live', deaths: 0 }]);
    await runs.finish({ runId, stage: 'publisher', index: 7 }, { output: { sum: 0.1 + 0.2 } });
    const run = (await runs.find(runId))!;
    expect([run.status, run.pin, await runs.readOutputs(run)]).toEqual(['done', { to: 1 }, [{ sum: 0.1 + 0.2 }]]);
  });

  it('gives back cached work bit for bit', async () => {
    const value = {
      columns: new Map([['a', Float64Array.of(1, NaN, 1 / 3, -0).subarray(1)]]),
      stableFrom: -Infinity,
      weights: Float32Array.of(0.1),
      assets: [undefined],
      third: 1 / 3,
    };
    await stores[0].artifacts('test').put([['key', value]]);
    await stores[1].artifacts('test').put([['key', 'a second write']]);
    expect(await stores[2].artifacts('test').require(['key'])).toEqual([value]);
  });
});
