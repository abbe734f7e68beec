import { appendFileSync, closeSync, openSync, symlinkSync, utimesSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { CSV, deliveries, fetched, SERIES, underContract, workspaceWith } from './source.fixture';

const feed = (path: string, more = {}) => ({ source: 'file', path, ...more });

describe('the file source', () => {
  it.each(['data/a (1).csv', 'data/*.csv', 'data'])('reads %s, and no lock or unfinished file', async (path) => {
    const strays = { 'data/~$a.csv': 'x', 'data/.b.csv': 'x', 'data/c.csv.part': 'x', 'data/README.txt': 'x' };
    const workspace = workspaceWith({ 'data/a (1).csv': CSV, ...strays });
    expect(await underContract(feed(path), { workspace })).toEqual([SERIES]);
  });

  it('delivers nothing when nothing matches', async () => {
    expect(await deliveries(feed('data/*.csv'), { workspace: workspaceWith({}) })).toEqual([]);
  });

  it('leaves a file that is still growing for the next time', async () => {
    const workspace = workspaceWith({ 'a.csv': CSV });
    const grow = () => appendFileSync(join(workspace, 'a.csv'), '2020-03,3\n');
    grow();
    const writer = setInterval(grow, 20);
    expect(await deliveries(feed('a.csv'), { workspace }).finally(() => clearInterval(writer))).toEqual([]);
  });

  it.runIf(process.platform === 'linux')('waits for a writer that has paused in the middle of a line', async () => {
    const workspace = workspaceWith({ 'a.csv': CSV });
    const writer = openSync(join(workspace, 'a.csv'), 'a');
    const writeAndPause = (text: string) => {
      writeSync(writer, text);
      utimesSync(join(workspace, 'a.csv'), new Date(), new Date(Date.now() - 60_000));
      return fetched(feed('a.csv'), { workspace });
    };
    expect(await writeAndPause('2020-03,12')).toEqual([]);
    expect(await writeAndPause('34\n').finally(() => closeSync(writer))).toEqual([`${SERIES} 2020-03-01=1234`]);
  });

  it('does not read a file that changed after it was hashed', async () => {
    const workspace = workspaceWith({ 'a.csv': CSV });
    const [delivery] = await deliveries(feed('a.csv'), { workspace });
    appendFileSync(join(workspace, 'a.csv'), '2020-03,3');
    await expect(delivery.read()).rejects.toThrow(/changed while/);
  });

  it('hashes the settings that change the reading, and no others', async () => {
    const workspace = workspaceWith({ 'a.csv': CSV });
    const settings = [
      {},
      { series: { A: { lag: '3d' } } },
      { read: { decimal: 'comma' } },
      { series: { B: { from: 'A' } } },
    ];
    const hashes = await Promise.all(
      settings.map(async (more) => (await deliveries(feed('a.csv', more), { workspace }))[0].hash),
    );
    expect(hashes.map((hash) => hashes.indexOf(hash))).toEqual([0, 0, 2, 3]);
  });

  it('renames a series, and finds its stored frequency under the new name', async () => {
    const workspace = workspaceWith({ 'a.csv': 'date,Fleet [No]\n2020-01-31,1\n' });
    const renaming = feed('a.csv', { series: { FLEET: { from: 'Fleet [No]' } } });
    expect(await fetched(renaming, { workspace, frequencies: { FLEET: 'monthly' } })).toEqual([
      'FLEET monthly: 2020-01-01=1',
    ]);
  });

  it('does not take the Close of two instruments for one series', async () => {
    const quotes = CSV.replace('A', 'Close');
    const workspace = workspaceWith({ 'X.csv': quotes, 'Y.csv': quotes });
    await expect(fetched(feed('*.csv'), { workspace })).rejects.toThrow(/\{file\} \{series\}/);
    expect(await fetched(feed('*.csv', { read: { name: '{file}' } }), { workspace })).toEqual(
      ['X', 'Y'].map((name) => SERIES.replace('A', name)),
    );
  });

  it('keeps a feed from the API inside data/', async () => {
    const workspace = workspaceWith({ 'data/a.csv': CSV, 'private/b.csv': CSV });
    symlinkSync(join(workspace, 'private/b.csv'), join(workspace, 'data/link.csv'));
    symlinkSync(join(workspace, 'private'), join(workspace, 'data/folder'));
    expect(await fetched(feed('data/a.csv'), { workspace, trusted: false })).toEqual([SERIES]);
    for (const path of [
      'private/b.csv',
      join(workspace, 'private/b.csv'),
      'data/../private/b.csv',
      'data/link.csv',
      'data/folder',
      'data/**/b.csv',
    ]) {
      await expect(deliveries(feed(path), { workspace, trusted: false })).rejects.toThrow(/inside data/);
    }
  });
});
