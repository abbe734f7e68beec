import { setTimeout } from 'node:timers/promises';
import type { PGlite } from '@electric-sql/pglite';
import type { Logger } from '@leadline/runtime';
import {
  createPostgresBackend,
  Queue,
  runMigrations,
  Worker,
  type BulkJobOptions,
  type PgPool,
  type QueueOptions,
  type WorkerOptions,
} from 'bullmq';
import { PGlitePool } from './pglite-pool';
import { connectRedis, createRedis } from './redis-connection';

export interface Job<Data> {
  /** Adding an id that is still queued or running does nothing. It may not be an integer or hold a colon. */
  id: string;
  data: Data;
  /** 1 goes first. */
  priority: number;
}

interface Connected {
  on(event: 'error', listener: (error: Error) => void): unknown;
  close(): Promise<void>;
}

interface Backend {
  queue(
    name: string,
    options: Omit<QueueOptions, 'connection'>,
  ): Connected & { addBulk(jobs: { name: string; data: unknown; opts: BulkJobOptions }[]): Promise<unknown> };
  worker(
    name: string,
    handle: (job: { data: unknown }) => Promise<void>,
    options: Omit<WorkerOptions, 'connection'>,
  ): Connected;
  ping(): Promise<unknown>;
  close(): void;
}

/** A finished job that was kept would block its id, and what happened to it is in the database anyway. */
const JOB_OPTIONS = { removeOnComplete: true, removeOnFail: true };
/** With one process there is nobody to take a job over, and a long load can hold up the lock's renewal. */
const LOCAL_LOCK_MILLISECONDS = 3_600_000;
/** BullMQ would wait for ever for a Redis that is down. */
const CLOSE_MILLISECONDS = 3000;

/** BullMQ, on Redis in a cluster and on PGlite locally. */
export class JobQueue {
  private readonly queues = new Map<string, ReturnType<Backend['queue']>>();

  private constructor(
    private readonly backend: Backend,
    private readonly logger: Logger,
  ) {}

  static async local(database: PGlite, logger: Logger): Promise<JobQueue> {
    const connection = new PGlitePool(database) as PgPool;
    await runMigrations(connection);
    // Any job here was left by a process that died, and is queued again from its task.
    await database.exec('set search_path = bullmq, public; delete from bullmq.job');
    const workerOptions = { connection, lockDuration: LOCAL_LOCK_MILLISECONDS, skipStalledCheck: true };
    const backend: Backend = {
      queue: (name, options) => new Queue(name, { ...options, connection }, createPostgresBackend),
      worker: (name, handle, options) =>
        new Worker(name, handle, { ...options, ...workerOptions }, createPostgresBackend),
      ping: () => Promise.resolve(),
      close: () => undefined,
    };
    return new JobQueue(backend, logger);
  }

  static async cluster(url: string, lockSeconds: number, logger: Logger): Promise<JobQueue> {
    // Producers fail fast, since tasks are queued again from the database. Workers wait for Redis to come back.
    const producer = createRedis(url, { lazyConnect: true, enableOfflineQueue: false });
    const consumer = createRedis(url, { lazyConnect: true, maxRetriesPerRequest: null });
    // Each worker logs its own connection's errors.
    consumer.on('error', () => undefined);
    await connectRedis(producer);
    const timing = { lockDuration: lockSeconds * 1000, stalledInterval: lockSeconds * 500, runRetryDelay: 1000 };
    const backend: Backend = {
      queue: (name, options) => new Queue(name, { ...options, connection: producer, prefix: 'leadline' }),
      worker: (name, handle, options) =>
        new Worker(name, handle, { ...options, ...timing, connection: consumer, prefix: 'leadline' }),
      // A replica answers PING but runs no job, so the probe is a write.
      ping: () => producer.set('leadline:probe', '', 'EX', 60),
      close: () => [producer, consumer].forEach((client) => client.disconnect()),
    };
    return new JobQueue(backend, logger);
  }

  async add<Data>(name: string, jobs: Job<Data>[]): Promise<void> {
    await this.queue(name).addBulk(
      jobs.map(({ id, data, priority }) => ({ name, data, opts: { jobId: id, priority } })),
    );
  }

  /** Returns a function that takes no more jobs and waits for those in hand. */
  work(name: string, concurrency: number, handle: (data: unknown) => Promise<void>): () => Promise<void> {
    const inHand = new Set<Promise<void>>();
    const process = ({ data }: { data: unknown }): Promise<void> => {
      const handled: Promise<void> = handle(data).finally(() => inHand.delete(handled));
      inHand.add(handled);
      return handled;
    };
    const worker = this.backend.worker(name, process, { concurrency });
    worker.on('error', (error) => this.logger.warn({ queue: name, err: error }, 'queue error'));
    return async () => {
      const closed = worker.close().catch(() => undefined);
      await Promise.allSettled(inHand);
      await Promise.race([closed, setTimeout(CLOSE_MILLISECONDS, undefined, { ref: false })]);
    };
  }

  async ping(): Promise<void> {
    await this.backend.ping();
  }

  async close(): Promise<void> {
    await Promise.all([...this.queues.values()].map((queue) => queue.close()));
    this.backend.close();
  }

  private queue(name: string): ReturnType<Backend['queue']> {
    let queue = this.queues.get(name);
    if (!queue) {
      queue = this.backend.queue(name, { defaultJobOptions: JOB_OPTIONS, streams: { events: { maxLen: 100 } } });
      queue.on('error', (error) => this.logger.warn({ queue: name, err: error }, 'queue error'));
      this.queues.set(name, queue);
    }
    return queue;
  }
}
