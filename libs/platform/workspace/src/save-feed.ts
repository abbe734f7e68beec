import { constants } from 'node:fs';
import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { schemaComment, writeSchemas } from './editor-schemas';

/** Writes a new feed's YAML, and copies in its data file if that lies elsewhere. It overwrites neither. */
export async function saveFeed(
  workspace: string,
  name: string,
  { yaml, copy }: { yaml: string; copy?: { from: string; to: string } },
): Promise<{ file: string; text: string }> {
  const file = `feeds/${name}.yaml`;
  const text = `${schemaComment('feed')}\n${yaml}`;
  for (const path of [file, ...(copy ? [copy.to] : [])])
    await mkdir(dirname(join(workspace, path)), { recursive: true });
  if (copy) await copyFile(copy.from, join(workspace, copy.to), constants.COPYFILE_EXCL);
  await writeSchemas(workspace);
  await writeFile(join(workspace, file), text, { flag: 'wx' });
  return { file, text };
}
