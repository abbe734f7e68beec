import { existsSync } from 'node:fs';
import { cp, mkdir, readdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Refusal } from '@leadline/domain';
import { packagePath } from '@leadline/runtime';
import { simulatedFiles } from '@leadline/simulator';
import { writeSchemas } from '@leadline/workspace';

/** Writes the example workspace. If any of its files would replace one that exists, it writes none. */
export async function writeExample(folder: string): Promise<void> {
  const example = packagePath('example');
  const taken = [...(await readdir(example)), 'schemas'].filter((entry) => existsSync(join(folder, entry)));
  if (taken.length > 0) throw new Refusal(`${folder} already has ${taken.join(', ')}. Choose a new or empty folder`);
  await cp(example, folder, { recursive: true });
  await writeSchemas(folder);
  for (const [path, text] of Object.entries(simulatedFiles())) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), text);
  }
}
