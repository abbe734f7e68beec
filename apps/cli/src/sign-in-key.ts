import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { hashOfKey, type Store } from '@leadline/store';

/**
 * The reader key in the link that a server prints. The store holds only its hash, so the key is kept in the local
 * store's folder, and the link lasts until it is revoked. A cluster has no such folder, and gets a new key at each start.
 */
export async function signInKey({ keys }: Store, stateFolder: string | undefined): Promise<string> {
  if (stateFolder === undefined) return keys.renew('sign-in');
  const file = join(stateFolder, 'sign-in-key');
  const kept = await readFile(file, 'utf8').catch(() => '');
  if ((await keys.valid()).get(hashOfKey(kept))?.id === 'sign-in') return kept;
  const key = await keys.renew('sign-in');
  await writeFile(file, key, { mode: 0o600 });
  return key;
}
