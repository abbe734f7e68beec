import { cpSync, fsyncSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { TestWorkspace } from '@leadline/testing';
import { expect, it, onTestFinished, vi } from 'vitest';
import { Store } from './store';

vi.mock('node:fs', async (original) => {
  const fs = await original<typeof import('node:fs')>();
  return { ...fs, fsyncSync: vi.fn(fs.fsyncSync) };
});

it('has a pause on disk before it answers, and cached work a moment later', async () => {
  const workspace = new TestWorkspace();
  const store = await Store.local(join(workspace.folder, 'live'));
  onTestFinished(() => store.close().then(() => workspace.remove()));
  /** What a crash at this instant would leave. */
  const survivor = async <Value>(name: string, read: (store: Store) => Promise<Value>) => {
    cpSync(join(workspace.folder, 'live'), join(workspace.folder, name), { recursive: true });
    const copy = await Store.local(join(workspace.folder, name));
    return read(copy).finally(() => copy.close());
  };

  vi.mocked(fsyncSync).mockClear();
  await store.signals.pause('odds', 'a test');
  expect(fsyncSync).toHaveBeenCalled();
  expect(await survivor('first', (copy) => copy.signals.pauses())).toMatchObject([{ strategy: 'odds' }]);

  await store.artifacts('member').put([['key', 7]]);
  vi.mocked(fsyncSync).mockClear();
  await vi.waitFor(() => expect(fsyncSync).toHaveBeenCalled(), 30_000);
  expect(await survivor('second', (copy) => copy.artifacts('member').require(['key']))).toEqual([7]);
});

it('refuses a store of another PostgreSQL, and leaves it as it is', async () => {
  const workspace = new TestWorkspace().write({ 'store/PG_VERSION': '16\n' });
  onTestFinished(() => workspace.remove());
  await expect(Store.local(join(workspace.folder, 'store'))).rejects.toThrow(/of PostgreSQL 16.*leadline backup/);
  expect(readdirSync(join(workspace.folder, 'store'))).toEqual(['PG_VERSION']);
});
