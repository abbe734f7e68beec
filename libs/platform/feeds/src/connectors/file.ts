import type { Stats } from 'node:fs';
import { open, realpath, stat } from 'node:fs/promises';
import { basename, join, relative, resolve, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { FeedOf } from '@leadline/domain';
import { glob, isDynamicPattern } from 'tinyglobby';
import { fileInput, type Input } from '../formats/input';
import { stemOf, within } from '../read-series';
import { SourceFault, type FeedContext, type BuiltInConnector } from './built-in';
import { confinePattern, isInside, outsideData } from './confinement';
import { openForWriting } from './open-files';

const DATA_FILE = /\.(?:csv|tsv|txt|xlsx|xlsm|xls|json|jsonl|ndjson|parquet)(?:\.gz)?$/i;
/** Office lock files, hidden files, READMEs, and the names that browsers and transfer tools give to unfinished ones. */
const NOT_DATA = /^(?:~\$|\.|readme\b)|(?:~|\.(?:tmp|temp|part|partial|filepart|crdownload|download|swp))$/i;
const QUIET_MILLISECONDS = 300;
/** Text that stops in the middle of a line is given longer, since it is likelier to be unfinished. */
const LONG_QUIET_MILLISECONDS = 2000;
const LONGEST_STALL_MILLISECONDS = 3_600_000;

const statIfPresent = (path: string): Promise<Stats | undefined> => stat(path).catch(() => undefined);
const fileVersion = (stats: Stats | undefined): string => `${stats?.size ?? 0} ${stats?.mtimeMs ?? 0}`;

async function matches(pattern: string, workspace: string): Promise<string[]> {
  const literal = resolve(workspace, pattern);
  const stats = await statIfPresent(literal);
  if (stats && !stats.isDirectory()) return [literal];
  const paths = await glob(stats ? '*' : pattern, {
    cwd: stats ? literal : workspace,
    absolute: true,
    expandDirectories: false,
  });
  return paths.filter((path) => !NOT_DATA.test(basename(path)) && (!stats || DATA_FILE.test(basename(path))));
}

async function confinedMatches(pattern: string, { workspace }: FeedContext): Promise<string[]> {
  confinePattern(pattern);
  const paths = await matches(pattern, workspace);
  for (const path of paths) {
    if (!isInside(await realpath(join(workspace, 'data')), await realpath(path))) throw outsideData();
  }
  return paths;
}

async function stopsMidLine(path: string, size: number): Promise<boolean> {
  if (!/\.(?:csv|tsv|txt)$/i.test(path)) return false;
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(2), 0, 2, Math.max(0, size - 2)).finally(() => file.close());
  return !buffer.includes('\n');
}

/** The file's size and time once it has been left alone for a moment; undefined while something is still writing it. */
async function statWhenSettled(path: string, signal: AbortSignal | undefined): Promise<Stats | undefined> {
  const stats = await statIfPresent(path);
  if (!stats) return undefined;
  const age = Math.abs(Date.now() - stats.mtimeMs);
  if (age > LONG_QUIET_MILLISECONDS || !stats.isFile()) return stats;
  const quiet = (await stopsMidLine(path, stats.size)) ? LONG_QUIET_MILLISECONDS : QUIET_MILLISECONDS;
  await sleep(Math.max(0, quiet - age), undefined, { signal });
  return fileVersion(await statIfPresent(path)) === fileVersion(stats) ? stats : undefined;
}

/** Leaves out a file whose writer has paused in the middle of a line, where 1234 would read as 12. */
async function withoutStalled(paths: string[]): Promise<string[]> {
  const stats = await Promise.all(paths.map(statIfPresent));
  const sizes = new Map(paths.map((path, at) => [path, stats[at]?.size ?? 0]));
  const recent = paths.filter((_, at) => Date.now() - (stats[at]?.mtimeMs ?? 0) < LONGEST_STALL_MILLISECONDS);
  const stalled = new Set<string>();
  for (const path of await openForWriting(recent))
    if (await stopsMidLine(path, sizes.get(path) ?? 0)) stalled.add(path);
  return paths.filter((path) => !stalled.has(path));
}

/** The file is hashed first and read later. It must be the same file both times. */
function unchanging(input: Input, path: string, version: string): Input {
  const assertUnchanged = async (): Promise<void> => {
    if (fileVersion(await statIfPresent(path)) !== version) throw new SourceFault('it changed while it was being read');
  };
  return {
    size: input.size,
    file: { path, assertUnchanged },
    async *chunks() {
      yield* input.chunks();
      await assertUnchanged();
    },
  };
}

/** An empty drop folder is normal. One that is not there may be a share that is no longer mounted. */
async function refuseMissing(pattern: string, workspace: string): Promise<void> {
  const parts = pattern.split('/');
  const firstDynamic = parts.findIndex((part) => part !== '' && isDynamicPattern(part));
  const fixed = firstDynamic < 0 ? pattern : parts.slice(0, firstDynamic).join('/');
  if (!(await statIfPresent(resolve(workspace, fixed))))
    throw new SourceFault(`${fixed} is gone. Put it back, or change the feed's \`path\``);
}

type FileSource = Pick<FeedOf<'file'>, 'path' | 'read'> & Partial<Pick<FeedOf<'file'>, 'source'>>;

export const fetchFiles: BuiltInConnector<FileSource> = async (feed, { context }) => {
  const paths = context.trusted
    ? await matches(feed.path, context.workspace)
    : await confinedMatches(feed.path, context);
  if (paths.length === 0 && context.wasLoaded && feed.source === 'file')
    await refuseMissing(feed.path, context.workspace);
  // Files named by date alone are instalments of the same series; files with names of their own may not be.
  const namedApart = new Set(paths.map((path) => stemOf(path).replace(/[^\p{L}]+/gu, ''))).size > 1;
  const downloads = [];
  for (const path of await withoutStalled(paths)) {
    const source = relative(context.workspace, path).replaceAll(sep, '/');
    const stats = await statWhenSettled(path, context.signal);
    if (!stats) continue;
    const content = unchanging(await within(source, () => fileInput(path)), path, fileVersion(stats));
    // A workspace that was sent to a cluster has been unpacked there, so its files' times say nothing.
    const modifiedAt = context.trusted ? stats.mtimeMs : undefined;
    downloads.push({ source, fileName: basename(path), content, namedApart, modifiedAt });
  }
  return downloads;
};
