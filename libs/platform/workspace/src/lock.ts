import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { lock } from 'proper-lockfile';

/** The process that has a workspace's local store open. */
export interface Holder {
  pid: number;
  host: string;
  /** Set once it serves the API, which other commands then go through. */
  server?: { url: string; key: string };
}

/**
 * Keeps two processes out of one PGlite folder. The holder is judged by whether its process is alive,
 * because a heartbeat would lapse during a long query and outlast a crash.
 */
export class StoreLock {
  readonly stateFolder: string;
  readonly file: string;

  constructor(workspace: string) {
    this.stateFolder = join(workspace, '.leadline');
    this.file = join(this.stateFolder, 'holder.json');
  }

  /** Takes the lock, or says who has it. */
  async acquire(): Promise<Holder | undefined> {
    await mkdir(this.stateFolder, { recursive: true, mode: 0o700 });
    return this.guarded(async () => {
      const holder = await readFile(this.file, 'utf8')
        .then((text) => JSON.parse(text) as Holder)
        .catch(() => undefined);
      if (holder && isAlive(holder)) return holder;
      await writeFile(join(this.stateFolder, '.gitignore'), '*\n');
      await this.write();
      return undefined;
    });
  }

  announce(server: Holder['server']): Promise<void> {
    return this.guarded(() => this.write(server));
  }

  release(): Promise<void> {
    return rm(this.file, { force: true });
  }

  private write(server?: Holder['server']): Promise<void> {
    return writeFile(this.file, JSON.stringify({ pid: process.pid, host: hostname(), server } satisfies Holder), {
      mode: 0o600,
    });
  }

  private async guarded<Result>(work: () => Promise<Result>): Promise<Result> {
    const unlock = await lock(this.file, {
      realpath: false,
      retries: { retries: 300, minTimeout: 10, maxTimeout: 100 },
    });
    try {
      return await work();
    } finally {
      await unlock();
    }
  }
}

export function isAlive({ pid, host }: Holder): boolean {
  // Another machine's processes cannot be seen from here.
  if (host !== hostname()) return true;
  // A restarted container gives out the same process id again.
  if (pid === process.pid) return false;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
