import { setMaxListeners } from 'node:events';
import { hostname } from 'node:os';
import { isRefusal, messageOf, Waiting, type Stage } from '@leadline/domain';
import type { JobQueue } from '@leadline/queue';
import { repeat, type Logger, type Settings } from '@leadline/runtime';
import { HEARTBEAT_MILLISECONDS, type Run, type Store, type TaskRef, type TaskResult } from '@leadline/store';
import type { Dispatcher } from './dispatcher';

export interface Task {
  run: Run;
  payload: unknown;
  /** Aborts when the run is cancelled or fails elsewhere, and when this process stops. */
  signal: AbortSignal;
  report(progress: number, note?: string): void;
}

/** A job can be delivered twice, even at the same time, so a handler must be idempotent. */
export type Handler = (task: Task) => Promise<TaskResult>;

export interface StageOptions {
  concurrency: number;
  device?: string;
  /** Threads for the numerics start when they are needed, and end when idle. */
  seldomComputes?: boolean;
}

interface Connections {
  settings: Settings;
  logger: Logger;
  store: Store;
  queue: JobQueue;
  dispatcher: Dispatcher;
}

const MAX_ATTEMPTS = 5;
const REPORT_MILLISECONDS = 500;
const WORKER_ID = `${hostname()}:${process.pid}`;

/** Serves one stage's queue: claims each task, runs the handler, and records how it ended. */
export class StageWorker {
  private readonly stopping = new AbortController();
  private readonly stoppers: (() => Promise<void>)[];

  constructor(
    private readonly platform: Connections,
    private readonly stage: Stage,
    private readonly handle: Handler,
    { concurrency, device }: StageOptions,
  ) {
    const { queue, store, dispatcher, logger } = platform;
    setMaxListeners(concurrency, this.stopping.signal);
    const tend = async (): Promise<void> => {
      await store.workers.beat(WORKER_ID, stage, device ?? null);
      await dispatcher.dispatch(await store.runs.openTasks({ stage }));
    };
    this.stoppers = [
      queue.work(stage, concurrency, (ref) => this.attempt(ref as TaskRef)),
      repeat(HEARTBEAT_MILLISECONDS, tend, (error) =>
        logger.warn({ stage, err: error }, 'could not look for open tasks'),
      ),
    ];
  }

  /** Work in hand is abandoned, and its task stays open for another worker. */
  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.all(this.stoppers.map((stop) => stop()));
    await this.platform.store.workers.leave(WORKER_ID, this.stage);
  }

  private async attempt(ref: TaskRef): Promise<void> {
    const { store, dispatcher, settings } = this.platform;
    const claimed = await store.runs.claim(ref, WORKER_ID);
    if (!claimed) return;
    const { run, payload, attempts } = claimed;
    if (attempts > MAX_ATTEMPTS)
      return store.runs.end(run.id, 'failed', `a ${this.stage} worker died on the same job ${MAX_ATTEMPTS} times`);

    const logger = this.platform.logger.child({ runId: run.id, stage: this.stage, task: ref.index });
    const startedAt = performance.now();
    try {
      const result = await this.watched(ref, (watch) => this.handle({ run, payload, ...watch }));
      await dispatcher.dispatch(await store.runs.finish(ref, result));
      logger.info({ milliseconds: Math.round(performance.now() - startedAt) }, 'task finished');
    } catch (error) {
      if (this.stopping.signal.aborted) return;
      if (isRefusal(error))
        return store.runs.end(run.id, error instanceof Waiting ? 'waiting' : 'failed', error.message);
      if ((await store.runs.find(run.id))?.status !== 'running') return;
      logger.error({ err: error, attempts }, 'task failed');
      // In a cluster the cause may be a lost connection, and the open task will be queued again.
      if (!settings.cluster || attempts === MAX_ATTEMPTS)
        await store.runs.end(run.id, 'failed', `${this.stage} failed: ${messageOf(error)}`);
    }
  }

  /** Stores the work's progress as it goes, and aborts it once its run has ended. */
  private async watched(
    ref: TaskRef,
    work: (watch: Pick<Task, 'signal' | 'report'>) => Promise<TaskResult>,
  ): Promise<TaskResult> {
    const aborter = new AbortController();
    const abort = (): void => aborter.abort();
    let latest: [progress: number, note: string | null] = [0, null];
    const timer = setInterval(() => {
      this.platform.store.runs.report(ref, ...latest).then(
        (isWanted) => isWanted || abort(),
        () => undefined,
      );
    }, REPORT_MILLISECONDS);
    this.stopping.signal.addEventListener('abort', abort);
    try {
      return await work({ signal: aborter.signal, report: (progress, note) => (latest = [progress, note ?? null]) });
    } finally {
      clearInterval(timer);
      this.stopping.signal.removeEventListener('abort', abort);
    }
  }
}
