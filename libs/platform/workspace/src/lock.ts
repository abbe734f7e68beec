import { closeSync, openSync } from 'node:fs';
import { mkdir, readdir, readFile, readlink, realpath, rm, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join, sep } from 'node:path';
import { tryLock, waitForLock } from 'fs-native-extensions';

/** The process that has a workspace's local store open. */
export interface Holder {
  pid: number;
  host: string;
  /** Set once it serves the API, which other commands then go through. */
  server?: { url: string; key: string };
}

/**
 * Keeps two processes out of one PGlite folder, with the operating system's file locks. Those end with their process
 * and are not copied with a folder. `holder.json` only describes the holder, and may be a dead one's or a copy.
 */
export class StoreLock {
  readonly stateFolder: string;
  private readonly holderFile: string;
  private readonly descriptors: number[] = [];

  constructor(workspace: string) {
    this.stateFolder = join(workspace, '.leadline');
    this.holderFile = join(this.stateFolder, 'holder.json');
  }

  /** Takes the lock, or says what is known of the process that has it. */
  async acquire(): Promise<Partial<Holder> | undefined> {
    await mkdir(this.stateFolder, { recursive: true, mode: 0o700 });
    const descriptor = this.open('store.lock');
    if (!tryLock(descriptor)) {
      closeSync(descriptor);
      const isServing = this.isServing();
      const holder = await this.readHolder();
      return isServing ? holder : { ...holder, server: undefined };
    }
    const previous = await this.readHolder();
    if (await this.hasStoreOpen(previous.pid)) {
      closeSync(descriptor);
      return previous;
    }
    this.descriptors.push(descriptor);
    await writeFile(join(this.stateFolder, '.gitignore'), '*\n');
    await this.writeHolder();
    return undefined;
  }

  /** The second lock vouches for the address in `holder.json`, so it is taken once that is written. */
  async announce(server: Holder['server']): Promise<void> {
    await this.writeHolder(server);
    const descriptor = this.open('server.lock');
    this.descriptors.push(descriptor);
    await waitForLock(descriptor);
  }

  async release(): Promise<void> {
    await rm(this.holderFile, { force: true });
    for (const descriptor of this.descriptors.splice(0).reverse()) closeSync(descriptor);
  }

  private open(name: string): number {
    return openSync(join(this.stateFolder, name), 'a+', 0o600);
  }

  private isServing(): boolean {
    const descriptor = this.open('server.lock');
    const isFree = tryLock(descriptor, { shared: true });
    closeSync(descriptor);
    return !isFree;
  }

  /** Version 0.1.0 takes no file lock. Opening the store beside a server of that version would damage it. */
  private async hasStoreOpen(pid: number | undefined): Promise<boolean> {
    if (pid === undefined) return false;
    const folder = `/proc/${pid}/fd`;
    const names = await readdir(folder).catch(() => []);
    const files = await Promise.all(names.map((name) => readlink(join(folder, name)).catch(() => '')));
    const store = join(await realpath(this.stateFolder), 'postgres', sep);
    return files.some((file) => file.startsWith(store));
  }

  private readHolder(): Promise<Partial<Holder>> {
    return readFile(this.holderFile, 'utf8')
      .then((text) => JSON.parse(text) as Holder)
      .catch(() => ({}));
  }

  private writeHolder(server?: Holder['server']): Promise<void> {
    const holder: Holder = { pid: process.pid, host: hostname(), server };
    return writeFile(this.holderFile, JSON.stringify(holder), { mode: 0o600 });
  }
}
