import { existsSync } from 'node:fs';
import { readFile, realpath, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

/**
 * Notes where a local store's folder is. If it was last opened elsewhere and is still there too, this one is a copy,
 * and `onCopy` is told where from. A folder that was moved is no copy.
 */
export async function noticeCopy(stateFolder: string, onCopy: (original: string) => Promise<void>): Promise<void> {
  const file = join(stateFolder, 'location');
  const here = await realpath(stateFolder);
  const before = await readFile(file, 'utf8').catch(() => '');
  if (before === here) return;
  if (before !== '' && existsSync(join(before, 'location')) && (await realpath(before)) !== here) await onCopy(before);
  await writeFile(file, here);
}
