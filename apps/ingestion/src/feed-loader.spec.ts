import 'reflect-metadata';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { dayAt, formatDay, parseDay, type Amendment } from '@leadline/domain';
import { createLogger } from '@leadline/runtime';
import { asOf, viewSeries } from '@leadline/series';
import { Store } from '@leadline/store';
import { lacks, POSTGRES, ROOT, sharedPath, startPostgres, TestWorkspace, type TestServer } from '@leadline/testing';
import { Workspace } from '@leadline/workspace';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { FeedLoaderService } from './feed-loader.service';

function deskOn(store: Store, folder: TestWorkspace) {
  const loader = new FeedLoaderService(store, new Workspace(folder.folder), {}, createLogger('silent'));
  const histories = async (names: string[], position?: number) =>
    store.series.histories(await store.series.find(names), position ?? (await store.series.ledgerPosition()));
  return {
    histories,
    load: (feed: string, restate = false) => loader.load(feed, { restate }, new AbortController().signal),
    amend: (feed: string, amend: Amendment) => loader.load(feed, { amend }, new AbortController().signal),
    held: (feed: string) => store.feeds.quarantine.list({ feed, status: 'held' }),
    values: async (name: string, day = '2100-01-01', position?: number) => [
      ...asOf((await histories([name], position)).get(name)!, parseDay(day)).values,
    ],
    counts: () =>
      Promise.all([store.database.observation.count(), store.database.batch.count(), store.database.series.count()]),
  };
}

const csv = (name: string, ...values: (number | string)[]) =>
  `date,${name}\n${values.map((value, at) => `2020-0${at + 1}-01,${value}`).join('\n')}\n`;

for (const engine of ['PGlite', 'PostgreSQL']) {
  describe.skipIf(engine === 'PostgreSQL' && lacks(POSTGRES))(`loading into ${engine}`, () => {
    const folder = new TestWorkspace();
    let server: TestServer | undefined;
    let store: Store;
    let desk: ReturnType<typeof deskOn>;
    const feed = (name: string, files: Record<string, string>, settings = '') =>
      folder.write({
        [`feeds/${name}.yaml`]: `source: file\npath: data/${name}/*.csv\n${settings}`,
        ...Object.fromEntries(Object.entries(files).map(([file, text]) => [`data/${name}/${file}.csv`, text])),
      });

    beforeAll(async () => {
      server = engine === 'PostgreSQL' ? await startPostgres() : undefined;
      store = await (server ? Store.cluster(server.url) : Store.local());
      desk = deskOn(store, folder);
    });
    afterAll(async () => {
      await store.close();
      await Promise.all([server?.stop(), folder.remove()]);
    });

    it('stores values exactly, and nothing the second time', async () => {
      feed('twice', { a: csv('TWICE', 0.1 + 0.2, '1e-300', -5) });
      const [rows, batches, series] = await desk.counts();
      await Promise.all([desk.load('twice'), desk.load('twice')]);
      const counts = await desk.counts();
      expect(counts).toEqual([rows + 3, batches + 1, series + 1]);
      expect(await desk.load('twice')).toMatchObject({ unchanged: 1, loads: [] });
      feed('twice', { a: csv('TWICE', 0.1 + 0.2, '1e-300', '-5.0') });
      expect(await desk.load('twice')).toMatchObject({ unchanged: 0, loads: [] });
      expect(await desk.counts()).toEqual(counts);
      expect(await desk.values('TWICE')).toEqual([0.1 + 0.2, 1e-300, -5]);
    });

    it('adds one row for a correction, which neither the past nor an earlier pin sees', async () => {
      feed('fix', { a: csv('FIX', 1, 2, 3) });
      await desk.load('fix');
      const [[rows], pin] = [await desk.counts(), await store.series.ledgerPosition()];
      feed('fix', { a: csv('FIX', 1, 2.5, 3) });
      expect((await desk.load('fix')).loads).toMatchObject([{ series: 'FIX', rows: 1, change: 'revision' }]);
      expect((await desk.counts())[0]).toBe(rows + 1);
      expect([
        await desk.values('FIX'),
        await desk.values('FIX', '2021-01-01'),
        await desk.values('FIX', undefined, pin),
      ]).toEqual([
        [1, 2.5, 3],
        [1, 2, 3],
        [1, 2, 3],
      ]);

      await desk.load('fix', true);
      expect([await desk.values('FIX', '2021-01-01'), await desk.values('FIX', '2021-01-01', pin)]).toEqual([
        [1, 2.5, 3],
        [1, 2, 3],
      ]);
    });

    it.each([
      [csv('BAD', 1, 'x2', 3), /data\/failing\/b\.csv.*x2/s],
      [csv('OWNED', 1, 2, 3), /OWNED belongs to the feed owner/],
    ])('stores nothing of a feed with a bad file', async (bad, message) => {
      feed('owner', { a: csv('OWNED', 1, 2, 3) });
      await desk.load('owner');
      const counts = await desk.counts();
      feed('failing', { a: csv('GOOD', 1, 2, 3), b: bad });
      expect((await desk.load('failing')).error).toMatch(message);
      expect(await desk.counts()).toEqual(counts);
      expect(await store.feeds.statuses(['failing'])).toMatchObject([
        { failed: true, outcome: expect.stringMatching(message) },
      ]);
    });

    it('dates the history again when its lag is corrected', async () => {
      feed('late', { a: csv('LATE', 1, 2, 3) }, 'series: { LATR: { lag: 90d } }');
      expect((await desk.load('late')).warnings).toEqual([expect.stringContaining('Did you mean "LATE"?')]);
      expect(await desk.values('LATE', '2020-04-30')).toEqual([1, 2]);
      feed('late', {}, 'series: { LATE: { lag: 90d } }');
      await desk.load('late');
      expect(await desk.values('LATE', '2020-04-30')).toEqual([1]);
    });

    it('holds a suspect vintage, and shows it only from the day of its release', async () => {
      const checks = 'checks: { range: { max: 10 } }';
      feed('odd', { a: csv('ODD', 1, 2, 3) }, checks);
      await desk.load('odd');
      feed('odd', { a: csv('ODD', 1, 2, 3, 4, 50) }, checks);
      const [{ id, reason }] = (await desk.load('odd')).quarantined;
      expect([reason, await desk.values('ODD')]).toEqual([expect.stringMatching(/^range: 50/), [1, 2, 3]]);
      await desk.amend('odd', { action: 'release', entries: [id] });
      const yesterday = formatDay(dayAt(new Date()) - 2);
      expect([await desk.values('ODD', yesterday), await desk.values('ODD')]).toEqual([
        [1, 2, 3],
        [1, 2, 3, 4, 50],
      ]);

      feed('odd', { a: csv('ODD', 60, 2, 3) }, checks);
      await desk.amend('odd', { action: 'drop', entries: [(await desk.load('odd')).quarantined[0].id] });
      feed('odd', { a: csv('ODD', '60.0', 2, 3) }, checks);
      expect(await desk.load('odd')).toMatchObject({ quarantined: [], loads: [] });
    });

    it('closes an entry when its file is corrected, and loads one when its check is eased', async () => {
      feed('eased', { a: csv('FIXED', 1, 20, 3), b: csv('EASED', 1, 20, 3) }, 'checks: { range: { max: 10 } }');
      await desk.load('eased');
      feed('eased', { a: csv('FIXED', 1, 2, 3) }, 'checks: { range: { max: 10 } }');
      await desk.load('eased');
      expect(await desk.held('eased')).toMatchObject([{ series: 'EASED' }]);
      feed('eased', {});
      await desk.load('eased');
      expect([await desk.held('eased'), await desk.values('EASED', '2021-01-01')]).toEqual([[], [1, 20, 3]]);
    });

    it('withdraws a batch from under later ones, but not from an earlier pin', async () => {
      const wide = (...rows: string[]) =>
        `date,P,Q\n${rows.map((row, at) => `2020-0${at + 1}-01,${row}`).join('\n')}\n`;
      const loadOf = async (...rows: string[]) => {
        feed('undo', { a: wide(...rows) });
        return desk.load('undo');
      };
      const both = async (pin?: number) => [
        await desk.values('P', undefined, pin),
        await desk.values('Q', undefined, pin),
      ];
      await loadOf('1,5', '2,6');
      const [{ batch }] = (await loadOf('9,5', '2,6', '3,7', '8,8')).loads;
      await loadOf('1,5', '2,6', '3,7');
      const [pin, [rows]] = [await store.series.ledgerPosition(), await desk.counts()];
      const report = await desk.amend('undo', { action: 'withdraw', batch });
      expect(report.warnings).toEqual([expect.stringMatching(/^2 of batch \d+'s values stay/)]);
      expect(await both()).toEqual([
        [1, 2, 3],
        [5, 6, 7],
      ]);
      expect(await both(pin)).toEqual([
        [1, 2, 3, 8],
        [5, 6, 7, 8],
      ]);
      expect((await desk.counts())[0]).toBeGreaterThanOrEqual(rows);

      expect(await loadOf('9,5', '2,6', '3,7', '8,8')).toMatchObject({
        loads: [],
        warnings: [expect.stringContaining('withdrawn')],
      });
      await desk.amend('undo', { action: 'restore', batch });
      expect(await both()).toEqual(await both(pin));
    });

    it('forgets a series whose only batch is withdrawn, until good data comes', async () => {
      feed('only', { a: csv('ONLY', 1, 2, 3) });
      await desk.amend('only', { action: 'withdraw', batch: (await desk.load('only')).loads[0].batch });
      await desk.load('only', true);
      expect(await store.series.find(['ONLY'])).toEqual([]);
      feed('only', { a: csv('ONLY', 4, 5, 6) });
      await desk.load('only');
      expect(await desk.values('ONLY', '2021-01-01')).toEqual([4, 5, 6]);
    });

    it('starts afresh when real data takes the place of simulated', async () => {
      feed('prices', { a: csv('KEPT', 1, 2, 3), b: csv('SIM_ONLY', 1, 2, 3) }, 'simulated: true');
      await desk.load('prices');
      rmSync(join(folder.folder, 'data/prices/b.csv'));
      feed('prices', { a: csv('KEPT', 7, 8, 9) });
      await desk.load('prices');
      expect(await store.series.ofFeed('prices')).toMatchObject([{ name: 'KEPT', simulated: false }]);
      expect(await desk.values('KEPT', '2021-01-01')).toEqual([7, 8, 9]);
    });
  });
}

it.skipIf(lacks(sharedPath('data')))(
  'ends with the same history after the example, a restatement and true vintages as after the vintages alone',
  async () => {
    const names = ['CMRMTSPL', 'CPIAUCSL', 'GDPC1', 'HOUST', 'INDPRO', 'IPMANSICS', 'PAYEMS', 'RSAFS', 'W875RX1'];
    const historiesAfter = async (...loads: [from: string, restate?: boolean][]) => {
      const [store, folder] = [await Store.local(), new TestWorkspace().copy(join(ROOT, 'example/feeds'), 'feeds')];
      const desk = deskOn(store, folder);
      for (const [from, restate] of loads) {
        folder.copy(from, 'data/macro');
        expect((await desk.load('macro', restate)).error).toBeUndefined();
      }
      const everHeld = await store.feeds.quarantine.list({});
      expect(everHeld.map(({ series, vintage }) => `${series} ${vintage}`).sort()).toEqual([
        'CMRMTSPL 2015-08-31',
        'W875RX1 1999-11-30',
        'W875RX1 2003-12-31',
      ]);
      const histories = await desk.histories(names);
      await Promise.all([store.close(), folder.remove()]);
      return names.map((name) => histories.get(name)!);
    };
    const alone = await historiesAfter([sharedPath('data/vintages')]);
    expect(
      await historiesAfter(
        [join(ROOT, 'example/data/macro')],
        [sharedPath('data/latest'), true],
        [sharedPath('data/vintages')],
      ),
    ).toEqual(alone);

    const incomeOn = (day: string) => viewSeries(alone[names.indexOf('W875RX1')], parseDay(day)).observations;
    expect(incomeOn('2003-12-31')).toEqual(incomeOn('2003-11-30'));
    expect(incomeOn('2003-12-31')).toHaveLength(442);
  },
);
