import { closeSync, cpSync, openSync, renameSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { TestWorkspace } from '@leadline/testing';
import { expect, it, onTestFinished } from 'vitest';
import { noticeCopy } from './copies';
import { StoreLock } from './lock';

const server = { url: 'http://127.0.0.1:1', key: 'k' };

function scratch(files = {}) {
  const workspace = new TestWorkspace().write(files);
  onTestFinished(() => workspace.remove());
  return (...path: string[]) => join(workspace.folder, ...path);
}

it('belongs to its folder, so a copy made while a server runs is free', async () => {
  const at = scratch();
  const original = new StoreLock(at('original'));
  expect(await original.acquire()).toBeUndefined();
  expect(await new StoreLock(at('original')).acquire()).toEqual({ pid: process.pid, host: hostname() });
  await original.announce(server);
  expect(await new StoreLock(at('original')).acquire()).toMatchObject({ server });

  cpSync(at('original'), at('copy'), { recursive: true });
  const copy = new StoreLock(at('copy'));
  expect(await copy.acquire()).toBeUndefined();
  await Promise.all([original.release(), copy.release()]);
  expect(await original.acquire()).toBeUndefined();
  await original.release();
});

it.each([hostname(), 'elsewhere'])('is not held by a process id from %s that is in use again', async (host) => {
  const at = scratch({ '.leadline/holder.json': JSON.stringify({ pid: process.ppid, host, server }) });
  const lock = new StoreLock(at());
  expect(await lock.acquire()).toBeUndefined();
  await lock.release();
});

it.runIf(process.platform === 'linux')('gives way to a server of version 0.1.0, which takes no file lock', async () => {
  const holder = { pid: process.pid, host: hostname(), server };
  const at = scratch({ '.leadline/holder.json': JSON.stringify(holder), '.leadline/postgres/table': '' });
  const descriptor = openSync(at('.leadline/postgres/table'), 'r');
  onTestFinished(() => closeSync(descriptor));
  expect(await new StoreLock(at()).acquire()).toEqual(holder);
});

it('tells a copied store from a moved one, once', async () => {
  const at = scratch({ 'first/file': '' });
  const originals: string[] = [];
  const open = (name: string) => noticeCopy(at(name), async (original) => void originals.push(original));
  await open('first');
  renameSync(at('first'), at('moved'));
  await open('moved');
  cpSync(at('moved'), at('copy'), { recursive: true });
  for (const name of ['copy', 'copy', 'moved']) await open(name);
  expect(originals).toEqual([expect.stringMatching(/moved$/)]);
});
