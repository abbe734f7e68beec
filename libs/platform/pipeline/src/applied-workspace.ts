import type { Feed } from '@leadline/domain';
import type { Manifest, Store } from '@leadline/store';
import type { Strategy, StrategyEntry } from '@leadline/strategy';
import { ScratchFolder, Workspace, type WorkspaceSource } from '@leadline/workspace';

type Part = 'definitions' | 'data';

/** One version on disk. Only a process that loads feeds needs its data. */
class Unpacked {
  users = 0;
  private readonly parts = new Map<Part, Promise<void>>();

  constructor(
    private readonly store: Store,
    readonly version: number,
    private readonly files: Manifest,
    readonly folder: ScratchFolder,
  ) {}

  need(part: Part): Promise<void> {
    const written =
      this.parts.get(part) ??
      this.write(part).catch((error: unknown) => {
        this.parts.delete(part);
        throw error;
      });
    this.parts.set(part, written);
    return written;
  }

  private async write(part: Part): Promise<void> {
    for (const [path, hash] of Object.entries(this.files))
      if (path.startsWith('data/') === (part === 'data'))
        await this.folder.write(path, await this.store.workspaces.content(hash));
  }
}

/** The latest version that `leadline apply` stored. Each call sees one version whole. */
export class AppliedWorkspace implements WorkspaceSource {
  readonly trusted = false;
  private current?: Unpacked;
  private refreshing?: Promise<void>;

  constructor(private readonly store: Store) {}

  feedNames(): Promise<string[]> {
    return this.use(['definitions'], (workspace) => workspace.feedNames());
  }

  feed(name: string): Promise<Feed> {
    return this.use(['definitions'], (workspace) => workspace.feed(name));
  }

  strategy(name: string): Promise<Strategy> {
    return this.use(['definitions'], (workspace) => workspace.strategy(name));
  }

  strategies(): Promise<StrategyEntry[]> {
    return this.use(['definitions'], (workspace) => workspace.strategies());
  }

  withFiles<Result>(work: (workspace: Workspace) => Promise<Result>): Promise<Result> {
    return this.use(['definitions', 'data'], work);
  }

  async close(): Promise<void> {
    await this.current?.folder.remove();
  }

  private async use<Result>(parts: Part[], work: (workspace: Workspace) => Promise<Result>): Promise<Result> {
    const wanted = await this.store.workspaces.latestNumber();
    while (!this.current || this.current.version < wanted)
      await (this.refreshing ??= this.refresh().finally(() => (this.refreshing = undefined)));
    const unpacked = this.current;
    unpacked.users++;
    try {
      for (const part of parts) await unpacked.need(part);
      return await work(new Workspace(unpacked.folder.path, false));
    } finally {
      if (--unpacked.users === 0 && unpacked !== this.current) await unpacked.folder.remove();
    }
  }

  private async refresh(): Promise<void> {
    const { version, files } = await this.store.workspaces.latest();
    const folder = await ScratchFolder.create();
    const old = this.current;
    this.current = new Unpacked(this.store, version, files, folder);
    if (old?.users === 0) await old.folder.remove();
  }
}
