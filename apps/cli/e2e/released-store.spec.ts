import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import { LeadlineClient } from '@leadline/client';
import { TestWorkspace } from '@leadline/testing';
import { unzipSync } from 'fflate';
import { describe, expect, it, onTestFinished } from 'vitest';
import { finished } from './faults.fixture';

const RELEASES = join(import.meta.dirname, 'releases');

describe.each(readdirSync(RELEASES))('the desk that release %s stored', (release) => {
  const read = (name) => readFileSync(join(RELEASES, release, 'desk', name));
  const printed = JSON.parse(read('printed.jsonl').toString());

  function unpack(isWanted) {
    const workspace = new TestWorkspace({
      LEADLINE_CLOCK: '2010-03-04',
      LEADLINE_THREADS: '1',
      LEADLINE_KEEP_DAYS: '36500',
    });
    onTestFinished(() => workspace.remove());
    const entries = unzipSync(brotliDecompressSync(read('workspace.zip.br')), { filter: ({ name }) => isWanted(name) });
    for (const [path, bytes] of Object.entries(entries)) {
      if (path.endsWith('/')) mkdirSync(join(workspace.folder, path), { recursive: true, mode: 0o700 });
      else workspace.write({ [path]: bytes });
    }
    return workspace;
  }

  async function expectWhole(workspace) {
    const client = new LeadlineClient({ url: (await workspace.serve()).url, key: printed.key });
    const resultOf = async (request) => {
      const { result, error } = await finished(client, await client.startRun(request));
      expect(error).toBeNull();
      return result;
    };
    const { signals } = printed.signals;
    expect(new Set(signals.map(({ type }) => type)).size).toBe(5);
    expect((await client.signals()).signals).toMatchObject(signals);
    expect(await client.listSeries()).toMatchObject(printed.series.series);
    expect(await client.ledger.batches({})).toMatchObject(printed.batches);
    expect(await client.ledger.quarantine({})).toMatchObject(printed.quarantine);
    expect(await client.admin.keys()).toContainEqual(expect.objectContaining(printed['keys list'].keys[0]));
    const { webhooks } = printed['webhooks list'];
    expect(await client.admin.webhooks()).toMatchObject(webhooks);
    expect((await client.admin.deliveries(webhooks[0].id)).deliveries).toMatchObject([{ status: 'delivered' }]);
    expect((await client.backtest('odds')).decisions).toHaveLength(8);
    expect(await client.admin.resume('mix')).toEqual({ wasPaused: true });
    return { client, resultOf };
  }

  it("opens whole from the local store's own folder, replays its signals, and can be amended", async () => {
    const { client, resultOf } = await expectWhole(unpack(() => true));
    for (const { id } of printed.signals.signals) {
      const { ok, differences } = await resultOf({ kind: 'replay', signal: id });
      if (!ok) expect(differences.join('\n')).toMatch(/made with numerics 2\..*release has 3\..*\npossible cause: /);
    }

    const valuesOf = async (name) => (await client.series(name)).observations.map(({ value }) => value);
    expect((await resultOf({ kind: 'ingest' })).feeds.flatMap(({ loads }) => loads)).toEqual([]);
    expect([await valuesOf('HELD'), await valuesOf('UNDONE')].map(String)).toEqual(['1,2,3', '1,2,3']);

    const { id: batch } = printed.batches.batches.find(({ status }) => status === 'withdrawn');
    await resultOf({ kind: 'ingest', publish: false, amend: { action: 'restore', batch } });
    await resultOf({ kind: 'ingest', publish: false, amend: { action: 'release', entries: [1] } });
    expect([await valuesOf('HELD'), await valuesOf('UNDONE')].map(String)).toEqual(['1,2,3,40', '1,2,3,9']);
  }, 300_000);

  it('opens whole from a backup', async () => {
    const workspace = unpack((path) => !path.startsWith('.leadline/'));
    await workspace.json('restore', 'backup.gz', '--take-over');
    await expectWhole(workspace);
  }, 300_000);
});
