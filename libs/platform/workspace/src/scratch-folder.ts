import { mkdir, mkdtemp, readdir, rm, utimes, writeFile } from 'node:fs/promises';
import { hostname, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const PREFIX = `leadline-applied-${hostname()}-`;
let swept: Promise<void> | undefined;

function isRunning(pid: number): boolean {
  // A restarted container gives out the same process id again.
  if (pid === process.pid) return false;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** A container's temporary folder outlives its crashes, and would fill up with what each one left. */
async function sweep(): Promise<void> {
  for (const name of await readdir(tmpdir())) {
    const pid = name.startsWith(PREFIX) ? /^(\d+)-\w+$/.exec(name.slice(PREFIX.length))?.[1] : undefined;
    if (pid && !isRunning(Number(pid))) await new ScratchFolder(join(tmpdir(), name)).remove().catch(() => undefined);
  }
}

/** A private temporary folder for an applied workspace. */
export class ScratchFolder {
  constructor(readonly path: string) {}

  static async create(): Promise<ScratchFolder> {
    await (swept ??= sweep());
    return new ScratchFolder(await mkdtemp(join(tmpdir(), `${PREFIX}${process.pid}-`)));
  }

  async write(file: string, bytes: Uint8Array): Promise<void> {
    const path = join(this.path, file);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, bytes);
    // A feed waits on a fresh file, in case it is still being written.
    await utimes(path, 0, 0);
  }

  remove(): Promise<void> {
    return rm(this.path, { recursive: true, force: true });
  }
}
