import { constants } from 'node:fs';
import { lstat, readdir, readlink, realpath } from 'node:fs/promises';
import { basename } from 'node:path';

const listing = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);

/** Those of the files that some process has open for writing. Only Linux says, and only of the processes that we may see. */
export async function openForWriting(paths: string[]): Promise<string[]> {
  const names = new Set(paths.map((path) => basename(path)));
  const open = new Set<string>();
  const inspect = async (link: string): Promise<void> => {
    const target = await readlink(link);
    // The link's own permissions are the mode that the file was opened in.
    if (names.has(basename(target)) && (await lstat(link)).mode & constants.S_IWUSR) open.add(target);
  };
  const processes = paths.length > 0 ? (await listing('/proc')).filter((name) => /^\d+$/.test(name)) : [];
  for (const pid of processes)
    await Promise.allSettled((await listing(`/proc/${pid}/fd`)).map((name) => inspect(`/proc/${pid}/fd/${name}`)));
  if (open.size === 0) return [];
  const targets = await Promise.all(paths.map((path) => realpath(path).catch(() => path)));
  return paths.filter((_, at) => open.has(targets[at]));
}
