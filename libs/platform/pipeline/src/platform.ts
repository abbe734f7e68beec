import { join } from 'node:path';
import { JobQueue } from '@leadline/queue';
import type { Logger, Settings } from '@leadline/runtime';
import { Store } from '@leadline/store';
import { StoreLock, Workspace, type WorkspaceSource } from '@leadline/workspace';
import { AppliedWorkspace } from './applied-workspace';
import { Cache } from './cache';
import { Dispatcher } from './tasks/dispatcher';
import { Isolation } from './tasks/isolation';
import { ThreadPool } from './threads/thread-pool';
import { TaskEvents } from './tasks/task-events';

/**
 * Opens and closes the connections that the services in one process share. Local and cluster mode differ only in how they
 * are opened. A provider is given only those that its constructor names.
 */
export class Platform {
  readonly workspace: WorkspaceSource;
  readonly cache: Cache;
  readonly dispatcher: Dispatcher;
  readonly pool: ThreadPool;
  readonly taskEvents = new TaskEvents();
  readonly isolation = new Isolation();

  private constructor(
    readonly settings: Settings,
    readonly logger: Logger,
    readonly store: Store,
    readonly queue: JobQueue,
  ) {
    const folder = new Workspace(settings.workspace);
    this.workspace = settings.cluster && !folder.exists ? new AppliedWorkspace(store) : folder;
    this.cache = new Cache(store);
    this.dispatcher = new Dispatcher(queue, logger);
    this.pool = new ThreadPool(settings.threads, 1);
  }

  /** In local mode, the caller must hold the workspace's lock. */
  static async open(settings: Settings, logger: Logger): Promise<Platform> {
    const { cluster, workspace, lockSeconds } = settings;
    const store = cluster
      ? await Store.cluster(cluster.databaseUrl)
      : await Store.local(join(new StoreLock(workspace).stateFolder, 'postgres'));
    try {
      const queue = store.pglite
        ? await JobQueue.local(store.pglite, logger)
        : await JobQueue.cluster(cluster?.redisUrl ?? '', lockSeconds, logger);
      return new Platform(settings, logger, store, queue);
    } catch (error) {
      await store.close();
      throw error;
    }
  }

  async close(): Promise<void> {
    await this.pool.close();
    if (this.workspace instanceof AppliedWorkspace) await this.workspace.close();
    await this.queue.close();
    await this.store.close();
  }
}
