import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import type { Stage } from '@leadline/domain';
import { JobQueue } from '@leadline/queue';
import type { Logger, Settings } from '@leadline/runtime';
import { Store } from '@leadline/store';
import { StoreLock, Workspace, type WorkspaceSource } from '@leadline/workspace';
import { AppliedWorkspace } from './applied-workspace';
import { Cache } from './cache';
import { Dispatcher } from './dispatcher';
import { Isolation } from './isolation';
import { Numerics } from './numerics';
import { observed, type TaskEnd } from './observed';
import { StageWorker, type Handler, type StageOptions } from './stage-worker';

/** The connections that the services in one process share. Local and cluster mode differ only in how they are opened. */
export class Platform {
  readonly workspace: WorkspaceSource;
  readonly cache: Cache;
  readonly dispatcher: Dispatcher;
  readonly numerics: Numerics;
  readonly tasks = new EventEmitter<{ end: [TaskEnd] }>();
  readonly isolation = new Isolation();
  private readonly workers: StageWorker[] = [];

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
    this.numerics = new Numerics(settings.threads, 1);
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

  serve(stage: Stage, handle: Handler, options: StageOptions = { concurrency: this.settings.threads }): void {
    if (!options.seldomComputes) this.numerics.start();
    this.workers.push(new StageWorker(this, stage, observed(this, stage, handle), options));
  }

  async stopWork(): Promise<void> {
    await Promise.all([...this.workers.splice(0).map((worker) => worker.stop()), this.numerics.close()]);
  }

  async close(): Promise<void> {
    await this.stopWork();
    if (this.workspace instanceof AppliedWorkspace) await this.workspace.close();
    await this.queue.close();
    await this.store.close();
  }
}
