import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gunzipSync, gzipSync } from 'node:zlib';
import { lacks, POSTGRES, startPostgres } from '@leadline/testing';
import { Client } from 'pg';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { exclusively } from './database';
import { migrate, readMigrations } from './migrations';
import { Store } from './store';

const AWKWARD = 'a "quoted", (bracketed) \\ line\nbreak é';
const oneTask = (payload = {}) => [{ job: 'load-feed', stage: 'ingestion', payload, waitsFor: [] }];
const everything = async ({ database }) => ({
  observations: await database.$queryRaw`select observation::text from observation order by period`,
  runs: await database.run.findMany({ include: { tasks: true } }),
  artifacts: await database.artifact.findMany(),
  keys: await database.apiKey.findMany({ where: { id: { not: 'local' } } }),
});

describe.skipIf(lacks(POSTGRES))('upkeep', () => {
  let server, local, backup;
  const opened = [];
  const newStore = async (migrations) => {
    const name = `store_${opened.length}`;
    const admin = new Client(server.url);
    await admin.connect();
    await admin.query(`create database ${name}`).finally(() => admin.end());
    const url = server.url.replace(/\w+$/, name);
    const [store, client] = [await Store.cluster(url), new Client(url)];
    opened.push(store);
    await client.connect();
    await migrate({ script: (sql) => client.query(sql), query: (...args) => client.query(...args) }, migrations);
    await client.end();
    return store;
  };

  beforeAll(async () => {
    [server, local] = await Promise.all([startPostgres(), Store.local()]);
    await local.pglite.exec(`insert into observation (series_id, period, released_on, batch_id, value, basis)
      select 1, date '1900-01-01' + n, date '2020-01-01', 1, case n when 1 then null when 2 then '-0' else 1 / n::float8 end, 0
      from generate_series(1, 25000) n`);
    await local.runs.create({ kind: 'backtest', strategy: AWKWARD }, null, oneTask({ text: AWKWARD, nothing: null }));
    await local.artifacts('network').put([[AWKWARD, Float64Array.of(NaN, 1 / 3)]]);
    await local.keys.create({ role: 'reader', label: '', strategies: [AWKWARD, 'NULL'] });
    await local.keys.renew('local');
    await local.audit.record('desk', 'test', AWKWARD, {});
    backup = await buffer(local.backups.create());
  });
  afterAll(async () => {
    await Promise.all([local, ...opened].map((store) => store.close()));
    await server.stop();
  });

  it('has a PGlite that can open the folders of earlier releases', async () => {
    // A new major version cannot. Before taking one, give local stores a way across, such as a backup by the old version.
    const { rows } = await local.pglite.query('show server_version');
    expect(Number.parseInt(rows[0].server_version)).toBe(19);
  });

  it('ends a transaction that sits on a lock, except on PGlite', async () => {
    const limitOf = ({ database }) =>
      exclusively(
        database,
        'signals',
        (own) => own.$queryRaw`select current_setting('idle_in_transaction_session_timeout') as idle`,
      );
    expect([await limitOf(await newStore()), await limitOf(local)]).toEqual([[{ idle: '30s' }], [{ idle: '0' }]]);
  });

  it('keeps a pushed file until its run has ended', async () => {
    const { feeds, runs, database } = await newStore();
    const push = () => feeds.putUpload(Uint8Array.of(7));
    const [open, ended] = [await push(), await push()];
    const start = (upload) => runs.create({ kind: 'ingest', upload }, null, oneTask({ feed: 'rates' }));
    await start(open);
    await runs.end((await start(ended)).id, 'cancelled', 'enough');
    await database.$executeRaw`update upload set created_at = now() - interval '30 days'`;
    const unstarted = await push();
    await push();
    const kept = await Promise.all([open, ended, unstarted].map((id) => feeds.upload(id)));
    expect(kept.map((bytes) => bytes?.[0])).toEqual([7, undefined, 7]);
  });

  it('moves every value exactly, and only into an empty store', async () => {
    const store = await newStore();
    await store.backups.restore(Readable.from(backup));
    expect(await everything(store)).toEqual(await everything(local));
    expect((await store.keys.list()).map(({ role }) => role)).toEqual(['reader']);
    await store.audit.record('desk', 'an id after the restored ones', '', {});
    await expect(store.backups.restore(Readable.from(backup))).rejects.toThrow('The store is not empty');
  });

  it('restores nothing of a file that is cut short, damaged or newer', async () => {
    const store = await newStore();
    const text = gunzipSync(backup).toString();
    for (const [file, cause] of [
      [backup.subarray(0, -4), 'not a whole Leadline backup'],
      [Buffer.from('date,value\n'), 'not a whole Leadline backup'],
      [gzipSync(text.slice(0, text.indexOf('{"end"'))), 'rows are missing'],
      [gzipSync(text.replace('"version":1', '"version":2')), 'a newer Leadline'],
      [gzipSync(text.replace('"checksum":"', '"checksum":"0')), 'does not have'],
    ])
      await expect(store.backups.restore(Readable.from(file))).rejects.toThrow(cause);
    expect(Object.values(await everything(store)).flat()).toEqual([]);
  });

  it("takes a backup through a later release's migrations", async () => {
    const sql = `create table note (id serial primary key, text text); insert into note (text) select target from audit_entry;
      alter table audit_entry drop column target`;
    const migrations = [...readMigrations(), { name: '99990101000000_later', sql }];
    const store = await newStore(migrations);
    expect((await store.backups.restore(Readable.from(backup), { migrations })).migrated).toEqual([
      '99990101000000_later',
    ]);
    await store.database.$executeRaw`insert into note (text) values ('next')`;
    expect(await store.database.$queryRaw`select * from note order by id`).toEqual([
      { id: 1, text: AWKWARD },
      { id: 2, text: 'next' },
    ]);
    expect(await everything(store)).toEqual(await everything(local));
  });

  it('backs up one instant, whatever is written meanwhile', async () => {
    const [source, target] = [await newStore(), await newStore()];
    await source.backups.restore(Readable.from(backup));
    const chunks = [];
    for await (const chunk of source.backups.create()) {
      if (chunks.push(chunk) === 1) await source.runs.create({ kind: 'ingest' }, null, oneTask());
    }
    await target.backups.restore(Readable.from(chunks));
    expect(await everything(target)).toEqual(await everything(local));
  });

  it('prunes nothing that is recent, kept, or counted on by a run in progress', async () => {
    const store = await newStore();
    const [fits, features] = [store.artifacts('network'), store.artifacts('features')];
    const run = await store.runs.create({ kind: 'live', strategy: 'test' }, null, oneTask());
    const keys = ['unused', 'kept', 'marked', 'of the run'];
    await fits.put(keys.map((key) => [key, 1]));
    await features.put([[`${run.id}.0.`, 1]]);
    await store.database.$executeRaw`update run set created_at = now() - interval '200 days'`;
    await store.database.$executeRaw`
      update artifact set used_at = now() - case key when 'of the run' then interval '200 days' else interval '300 days' end`;
    await Promise.all([fits.keep(['kept']), fits.markUsed(['marked'])]);

    expect(await store.prune(120, true)).toMatchObject({ runs: 0, artifacts: 1 });
    expect(await store.prune(120)).toMatchObject({ runs: 0, artifacts: 1 });
    expect([...(await fits.present(keys))].sort()).toEqual(['kept', 'marked', 'of the run']);
    await store.runs.end(run.id, 'cancelled', '');
    expect(await store.prune(120)).toMatchObject({ runs: 0, artifacts: 2 });
    expect(await store.prune(0)).toMatchObject({ runs: 1, artifacts: 0 });
  });

  it('counts a death only when a holder falls silent for good, and forgets it after headway', async () => {
    const { runs, tasks } = await newStore();
    const ref = { runId: (await runs.create({ kind: 'ingest' }, null, oneTask())).id, stage: 'ingestion', index: 0 };
    const report = (claim, progress) => tasks.report(claim, { progress, note: null, megabytes: 1 });
    const frozen = await tasks.claim(ref, 'a', 30);
    expect(await tasks.claim(ref, 'second delivery', 30)).toBeUndefined();
    const heir = await tasks.claim(ref, 'b', 0);
    expect([heir.deaths, await report(frozen, 0.9)]).toEqual([1, true]);
    await tasks.release(frozen, false);
    expect(await tasks.claim(ref, 'c', 30)).toBeUndefined();
    await tasks.release(heir, false);

    const deaths = [];
    for (const progress of [0, 0, 0.5, 0.5, 0.5]) {
      const claim = await tasks.claim(ref, 'd', 0);
      deaths.push(claim.deaths);
      await report(claim, progress);
    }
    expect(deaths).toEqual([0, 1, 2, 1, 2]);
  });
});
