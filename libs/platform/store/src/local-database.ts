import { closeSync, existsSync, fsyncSync, openSync, writeSync } from 'node:fs';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { PGlite } from '@electric-sql/pglite';
import { NodeFS } from '@electric-sql/pglite/nodefs';
import { errorMessage, Refusal } from '@leadline/domain';
import { packagePath } from '@leadline/runtime';

/** The part of Emscripten's NODEFS that its types leave out. A folder's stream has no descriptor. */
interface HostFiles {
  realPath(node: unknown): string;
  /** Wraps every call to the host's file system. */
  tryFSOperation: <Result>(operation: () => Result) => Result;
  stream_ops: { fsync?: (stream: { nfd?: number; node: unknown }) => number };
}

/** The major version inside PGlite. PostgreSQL opens no folder that another one made. */
const POSTGRES_VERSION = '19';
const DISK_FAULTS: Partial<Record<string, string>> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'a file has reached the size limit',
  EROFS: 'the disk is read-only',
  EIO: 'the disk reports an error',
};
const FLUSH_MILLISECONDS = 1000;
/** Emscripten ignores `fdatasync`. Most commits are of queues and cached work, and need not wait for the disk. */
const DURABILITY = ['fsync=on', 'wal_sync_method=fsync', 'synchronous_commit=off'];
/** The work of the WAL writer, a process that PGlite lacks. */
const FLUSH = `select pg_logical_emit_message(false, '', '', true) where pg_current_wal_insert_lsn() > pg_current_wal_flush_lsn()`;

function syncFolder(path: string): void {
  // Windows cannot open a folder, and needs no sync of one.
  if (process.platform === 'win32') return;
  const descriptor = openSync(path, 'r');
  fsyncSync(descriptor);
  closeSync(descriptor);
}

/**
 * PostgreSQL answers a failed write by crashing and recovering, and inside PGlite that hangs the thread. Ending the
 * process is the same crash, from which the next start recovers every commit.
 */
function exitOnDiskFault(error: unknown, folder: string): void {
  const fault = DISK_FAULTS[(error as NodeJS.ErrnoException).code ?? ''];
  if (fault === undefined) return;
  try {
    writeSync(
      2,
      `error: Cannot write to ${folder}: ${fault}. Nothing that was stored is lost. Put that right, then start again\n`,
    );
  } finally {
    process.exit(1);
  }
}

/** PGlite's files, with the `fsync` that it leaves out. Without one, a power cut could damage the store. */
class DurableFiles extends NodeFS {
  override async init(...[database, options]: Parameters<NodeFS['init']>): ReturnType<NodeFS['init']> {
    const initialised = await super.init(database, options);
    initialised.emscriptenOpts.preRun?.push((module) => {
      const files = module.NODEFS as unknown as HostFiles;
      const { tryFSOperation } = files;
      files.tryFSOperation = (operation) =>
        tryFSOperation(() => {
          try {
            return operation();
          } catch (error) {
            exitOnDiskFault(error, this.rootDir);
            throw error;
          }
        });
      files.stream_ops.fsync = ({ nfd, node }) =>
        files.tryFSOperation(() => {
          if (nfd === undefined) syncFolder(files.realPath(node));
          else fsyncSync(nfd);
          return 0;
        });
    });
    return initialised;
  }
}

/** Made aside and then moved, so that an interrupted first start leaves no half of a database. */
async function create(folder: string): Promise<void> {
  const { unzipSync } = await import('fflate');
  const draft = `${folder}.new`;
  const entries = Object.entries(unzipSync(await readFile(packagePath('dist/empty-store.zip'))));
  const folders = ['', ...entries.map(([path]) => path).filter((path) => path.endsWith('/'))];
  await rm(draft, { recursive: true, force: true });
  for (const path of folders) await mkdir(join(draft, path), { recursive: true, mode: 0o700 });
  const files = entries.filter(([path]) => !path.endsWith('/'));
  await Promise.all(files.map(([path, bytes]) => writeFile(join(draft, path), bytes, { flush: true })));
  for (const path of folders) syncFolder(join(draft, path));
  await rename(draft, folder);
  syncFolder(dirname(folder));
}

const unopenable = (folder: string): string => `The store in ${folder} cannot be opened`;
const RESTORE = 'Move that folder aside, then `leadline restore --take-over` a backup';

/** PGlite would take a folder with no version for a new one, and write over it. */
async function refuseOtherVersion(folder: string): Promise<void> {
  const version = await readFile(join(folder, 'PG_VERSION'), 'utf8').catch((error: unknown) => {
    throw new Refusal(`${unopenable(folder)} (${errorMessage(error)}). ${RESTORE}`);
  });
  if (version.trim() === POSTGRES_VERSION) return;
  throw new Refusal(
    `${unopenable(folder)}: it is of PostgreSQL ${version.trim()}, and this Leadline has ${POSTGRES_VERSION}. ` +
      `It has not been changed. Run \`leadline backup\` with the Leadline that made it. ${RESTORE}`,
  );
}

/** Without a folder, the database is in memory. */
export async function openLocalDatabase(folder?: string): Promise<PGlite> {
  // By default V8 spends a second or two optimising parts of PostgreSQL that only run while it starts.
  setFlagsFromString('--wasm-tiering-budget=200000000');
  if (folder === undefined) return PGlite.create();
  if (!existsSync(folder))
    await create(folder).catch((error: unknown) => {
      exitOnDiskFault(error, folder);
      throw error;
    });
  await refuseOtherVersion(folder);
  // The caller's lock says that no other process has the folder, and a full disk can leave this file half written.
  await rm(join(folder, 'postmaster.pid'), { force: true });
  const database = await PGlite.create({
    fs: new DurableFiles(folder),
    startParams: [...PGlite.defaultStartParams, ...DURABILITY.flatMap((setting) => ['-c', setting])],
  }).catch((error: unknown) => {
    throw new Refusal(`${unopenable(folder)} (${errorMessage(error).slice(0, 200)}). ${RESTORE}`);
  });
  const flusher = setInterval(() => {
    if (!database.ready) clearInterval(flusher);
    // A disk that fails is reported by the next write that waits for it.
    else database.query(FLUSH).catch(() => undefined);
  }, FLUSH_MILLISECONDS).unref();
  return database;
}
