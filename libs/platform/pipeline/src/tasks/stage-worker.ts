import { setMaxListeners } from 'node:events';
import { hostname } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import { isRefusal, errorMessage, Waiting, type Stage } from '@leadline/domain';
import type { JobQueue } from '@leadline/queue';
import { repeat, type Logger, type Settings } from '@leadline/runtime';
import { HEARTBEAT_MILLISECONDS, isOutage, type Claim, type Run, type Store, type TaskResult } from '@leadline/store';
import { queueName, SUSPECT_DEATHS, type Dispatcher, type QueuedTask } from './dispatcher';
import type { Cache } from '../cache';
import type { JobName, Processor, Task } from '../jobs';
import type { Isolation } from './isolation';
import type { TaskEnd, TaskEvents } from './task-events';
import { urgency } from '../threads/thread-pool';
import { runForTask } from './task-graph';

export interface StageOptions {
  concurrency: number;
  /** What the worker computes on, where that is not the CPU engine. */
  device?: string;
}

interface Connections {
  settings: Settings;
  logger: Logger;
  store: Store;
  queue: JobQueue;
  dispatcher: Dispatcher;
  isolation: Isolation;
  cache: Cache;
  taskEvents: TaskEvents;
}

/** A process can die through no fault of its task, so it takes more deaths than errors to fail a run. */
const MAX_DEATHS = 8;
const MAX_FAILURES = 3;
const REPORT_MILLISECONDS = 500;
const WORKER_ID = `${hostname()}:${process.pid}`;

/** Serves one stage's queues: claims each task, runs its job's processor, and records how it ended. */
export class StageWorker {
  private readonly stopping = new AbortController();
  private readonly stoppers: (() => Promise<void>)[];

  constructor(
    private readonly platform: Connections,
    private readonly stage: Stage,
    private readonly processors: ReadonlyMap<string, Processor<JobName>>,
    { concurrency, device }: StageOptions,
  ) {
    const { queue, store, logger, settings } = platform;
    setMaxListeners(0, this.stopping.signal);
    const tend = async (): Promise<void> => {
      await store.workers.beat(WORKER_ID, stage, device ?? null);
      await this.requeue();
    };
    const queues = new Set([queueName(stage, true), queueName(stage, false)]);
    this.stoppers = [
      ...[...queues].map((name) => queue.work(name, concurrency, (task) => this.take(task as QueuedTask))),
      repeat(Math.min(HEARTBEAT_MILLISECONDS, settings.lockSeconds * 500), tend, (error) =>
        logger.warn({ stage, err: error }, 'could not look for open tasks'),
      ),
    ];
  }

  /** Work in hand is handed back for another worker, at no cost to its run. */
  async stop(): Promise<void> {
    const { store, settings, logger } = this.platform;
    this.stopping.abort();
    await Promise.all(this.stoppers.map((stop) => stop()));
    try {
      if (settings.cluster) await this.requeue();
      await store.workers.leave(WORKER_ID, this.stage);
    } catch (error) {
      logger.warn({ stage: this.stage, err: error }, 'could not sign off');
    }
  }

  private async requeue(): Promise<void> {
    await this.platform.dispatcher.dispatch(await this.platform.store.runs.openTasks({ stage: this.stage }));
  }

  private async take(task: QueuedTask): Promise<void> {
    const { isolation } = this.platform;
    // A task that must run alone waits for routine tasks only, so that it never holds up a live signal.
    const isSuspect = await (task.isUrgent
      ? this.attempt(task, false)
      : isolation.together(() => this.attempt(task, false)));
    if (isSuspect) await isolation.alone(() => this.attempt(task, true));
  }

  /** True if the task was left untouched, because it must run alone. */
  private async attempt(task: QueuedTask, isAlone: boolean): Promise<boolean> {
    const { store, settings } = this.platform;
    if (this.stopping.signal.aborted) return false;
    // Locally, any other holder was an earlier process.
    const claim = await store.tasks.claim(task, WORKER_ID, settings.cluster ? settings.lockSeconds : 0);
    if (!claim) return false;
    const mustWait = !isAlone && claim.deaths >= SUSPECT_DEATHS;
    if (claim.deaths >= MAX_DEATHS) await store.runs.end(claim.runId, 'failed', causeOfDeaths(claim));
    else if (mustWait) await this.persist(() => store.tasks.release(claim, false));
    else await urgency.run(task.isUrgent, () => this.work(claim));
    return mustWait;
  }

  private async work(claim: Claim): Promise<void> {
    const { store, dispatcher } = this.platform;
    const logger = this.platform.logger.child({ runId: claim.runId, stage: this.stage, task: claim.index });
    const startedAt = performance.now();
    try {
      const run = await store.runs.find(claim.runId);
      if (!run) return;
      const result = await this.watched(claim, (watch) => this.process(claim, run, watch));
      await dispatcher.dispatch(await this.persist(() => store.runs.finish(claim, result)));
      logger.info({ milliseconds: Math.round(performance.now() - startedAt) }, 'task finished');
    } catch (error) {
      const isBlameless = this.stopping.signal.aborted || isOutage(error);
      if (isBlameless) logger.info({ reason: errorMessage(error) }, 'task handed back');
      await this.persist(() => (isBlameless ? store.tasks.release(claim, false) : this.fail(claim, error, logger)));
    }
  }

  private async process(claim: Claim, run: Run, watch: Pick<Task, 'signal' | 'report'>): Promise<TaskResult> {
    const { logger, cache, taskEvents } = this.platform;
    const { stage } = this;
    const startedAt = performance.now();
    let outcome: TaskEnd['outcome'] = 'done';
    try {
      const processor = this.processors.get(claim.job);
      if (!processor) throw new Error(`this release has no job ${claim.job} on ${stage}`);
      // Here stored JSON gets back the type that `TaskGraph.add` checked.
      const result: TaskResult = await processor.process({
        run: runForTask(run, claim.payload),
        payload: claim.payload as Task['payload'],
        ...watch,
      });
      if (run.pin && result.output !== undefined) await cache.clearRun(run.id);
      return result;
    } catch (error) {
      outcome = watch.signal.aborted ? 'stopped' : isRefusal(error) ? 'refused' : 'error';
      if (isRefusal(error)) logger.info({ runId: run.id, stage, reason: error.message }, 'task refused');
      throw error;
    } finally {
      taskEvents.emit('end', {
        stage,
        kind: run.request.kind,
        outcome,
        seconds: (performance.now() - startedAt) / 1000,
      });
    }
  }

  private async fail(claim: Claim, error: unknown, logger: Logger): Promise<void> {
    const { store, settings } = this.platform;
    if (!(await store.tasks.isWanted(claim))) return;
    if (isRefusal(error))
      return store.runs.end(claim.runId, error instanceof Waiting ? 'waiting' : 'failed', error.message);
    logger.error({ err: error, failures: claim.failures + 1 }, 'task failed');
    // Another worker may fare better.
    if (settings.cluster && claim.failures + 1 < MAX_FAILURES) return store.tasks.release(claim, true);
    await store.runs.end(claim.runId, 'failed', `${this.stage} failed: ${errorMessage(error)}`);
  }

  /** Waits out an outage, since a worker that said nothing would be taken for dead. */
  private async persist<Result>(write: () => Promise<Result>): Promise<Result> {
    for (;;) {
      try {
        return await write();
      } catch (error) {
        if (!isOutage(error) || this.stopping.signal.aborted) throw error;
        await setTimeout(REPORT_MILLISECONDS);
      }
    }
  }

  /** Stores the work's progress as it goes, and aborts it once its run has ended. A stop does not wait for it. */
  private async watched(
    claim: Claim,
    work: (watch: Pick<Task, 'signal' | 'report'>) => Promise<TaskResult>,
  ): Promise<TaskResult> {
    this.stopping.signal.throwIfAborted();
    const aborter = new AbortController();
    let latest = { progress: 0, note: null as string | null };
    let reporting: Promise<unknown> | undefined;
    const timer = setInterval(() => {
      reporting ??= this.platform.store.tasks
        .report(claim, { ...latest, megabytes: Math.round(process.memoryUsage.rss() / 2 ** 20) })
        .then((isWanted) => isWanted || aborter.abort())
        .catch(() => undefined)
        .finally(() => (reporting = undefined));
    }, REPORT_MILLISECONDS);
    let abandon = (): void => undefined;
    try {
      return await new Promise((resolve, reject) => {
        abandon = () => {
          aborter.abort();
          reject(new Error('the worker is stopping'));
        };
        this.stopping.signal.addEventListener('abort', abandon);
        const report: Task['report'] = (progress, note) => (latest = { progress, note: note ?? null });
        work({ signal: aborter.signal, report }).then(resolve, reject);
      });
    } finally {
      clearInterval(timer);
      this.stopping.signal.removeEventListener('abort', abandon);
    }
  }
}

function causeOfDeaths({ stage, deaths, megabytes }: Claim): string {
  const memory = megabytes === null ? '' : ` It held ${megabytes} MB at its last report.`;
  return `${stage} failed: the worker's process died ${deaths} times on the same job.${memory} Look for a memory limit, or in its last log lines`;
}
