import { exclusively, type Database } from './database';

/** Each file's hash, by its path. */
export type Manifest = Record<string, string>;

export interface WorkspaceVersion {
  version: number;
  files: Manifest;
}

/** The workspaces that have been applied. */
export class WorkspacesRepository {
  constructor(private readonly database: Database) {}

  /** Zero until one has been applied. */
  async latestNumber(): Promise<number> {
    return (await this.database.workspaceVersion.aggregate({ _max: { version: true } }))._max.version ?? 0;
  }

  async latest(): Promise<WorkspaceVersion> {
    const row = await this.database.workspaceVersion.findFirst({ orderBy: { version: 'desc' } });
    return { version: row?.version ?? 0, files: (row?.files ?? {}) as Manifest };
  }

  async content(hash: string): Promise<Uint8Array> {
    return (await this.database.workspaceFile.findUniqueOrThrow({ where: { hash } })).bytes;
  }

  /** False, with nothing stored, if another apply has taken that number. `contents` goes by hash. */
  add({ version, files }: WorkspaceVersion, contents: Map<string, Uint8Array>): Promise<boolean> {
    return exclusively(this.database, 'workspace', async ({ workspaceVersion, workspaceFile }) => {
      if ((await workspaceVersion.createMany({ data: { version, files }, skipDuplicates: true })).count === 0)
        return false;
      const stored = new Set((await workspaceFile.findMany({ select: { hash: true } })).map(({ hash }) => hash));
      for (const [hash, bytes] of contents)
        if (!stored.has(hash))
          await workspaceFile.createMany({ data: { hash, bytes: bytes as Uint8Array<ArrayBuffer> } });
      return true;
    });
  }
}
