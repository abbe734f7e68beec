import { readFile, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { isRefusal, errorMessage, Refusal } from '@leadline/domain';

const MEGABYTE = 2 ** 20;
export const ARCHIVE_LIMITS = { files: 10_000, fileBytes: 64 * MEGABYTE, bytes: 256 * MEGABYTE };

const FOLDER_OR_FILE = String.raw`[^./\\\p{Cc}][^/\\\p{Cc}]*`;
const PATH = new RegExp(`^(?:(?:feeds|strategies)/${FOLDER_OR_FILE}\\.ya?ml|data(?:/${FOLDER_OR_FILE}){1,16})$`, 'iu');
const MAX_PATH_BYTES = 255;

/** Gives a check to call with each file in turn, before it is read. */
function gate(): (path: string, size: number) => void {
  const total = { files: 0, bytes: 0 };
  const advice = 'Load large data with an http, postgres or push feed';
  return (path, size) => {
    if (!PATH.test(path) || Buffer.byteLength(path) > MAX_PATH_BYTES)
      throw new Refusal(
        `${path.slice(0, MAX_PATH_BYTES)}: expected feeds/NAME.yaml, strategies/NAME.yaml or a file in data/, by a path of at most ${MAX_PATH_BYTES} bytes`,
      );
    if (size > ARCHIVE_LIMITS.fileBytes)
      throw new Refusal(`${path} is above the limit of ${ARCHIVE_LIMITS.fileBytes / MEGABYTE} MB. ${advice}`);
    if (++total.files > ARCHIVE_LIMITS.files)
      throw new Refusal(`The workspace is above the limit of ${ARCHIVE_LIMITS.files} files. ${advice}`);
    if ((total.bytes += size) > ARCHIVE_LIMITS.bytes)
      throw new Refusal(`The workspace is above the limit of ${ARCHIVE_LIMITS.bytes / MEGABYTE} MB. ${advice}`);
  };
}

/** A zip file of a workspace's feeds, strategies and data, without hidden files. */
export async function packWorkspace(folder: string): Promise<Uint8Array> {
  const [{ glob }, { zipSync }] = await Promise.all([import('tinyglobby'), import('fflate')]);
  const paths = await glob(['{feeds,strategies}/*.{yaml,yml}', 'data/**'], { cwd: folder, caseSensitiveMatch: false });
  const admit = gate();
  for (const path of paths) admit(path, (await stat(join(folder, path))).size);
  const files: Record<string, Uint8Array> = {};
  for (const path of paths) files[path] = await readFile(join(folder, path));
  return zipSync(files, { level: 1 });
}

/** The files' contents, by path. */
export async function unpackWorkspace(archive: Uint8Array): Promise<Map<string, Uint8Array>> {
  const { unzipSync } = await import('fflate');
  const admit = gate();
  const filter = ({ name, size, originalSize }: { name: string; size: number; originalSize: number }): boolean => {
    if (name.endsWith('/')) return false;
    admit(name, Math.max(size, originalSize));
    return true;
  };
  try {
    const files = new Map(Object.entries(unzipSync(archive, { filter })));
    for (const path of files.keys())
      for (let folder = dirname(path); folder !== '.'; folder = dirname(folder))
        if (files.has(folder)) throw new Refusal(`${folder} is both a file and a folder`);
    return files;
  } catch (error) {
    throw isRefusal(error) ? error : new Refusal(`The workspace is not a sound zip file: ${errorMessage(error)}`);
  }
}
