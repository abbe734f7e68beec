import type { RunKind, Stage } from '@leadline/domain';
import type { Job, JobQueue } from '@leadline/queue';
import type { Logger } from '@leadline/runtime';
import type { OpenTask, TaskRef } from '@leadline/store';

/** After this many of its workers have died, a task goes to the back of its queue and then runs alone. */
export const SUSPECT_DEATHS = 2;

export interface QueuedTask extends TaskRef {
  isUrgent: boolean;
}

const isUrgent = (kind: RunKind): boolean => kind === 'live' || kind === 'ingest';

/** Urgent work has a queue of its own, so that it waits for no backtest. A GPU takes one job at a time, urgent ones first. */
export function queueName(stage: Stage, urgent: boolean): string {
  return urgent && stage !== 'ann-trainer-cuda' ? `${stage}-urgent` : stage;
}

/** Wakes workers for open tasks. A failure loses nothing, since each stage's workers queue its open tasks again. */
export class Dispatcher {
  constructor(
    private readonly queue: JobQueue,
    private readonly logger: Logger,
  ) {}

  async dispatch(tasks: OpenTask[]): Promise<void> {
    const byQueue = new Map<string, Job<QueuedTask>[]>();
    for (const { runId, stage, index, kind, deaths } of tasks) {
      const urgent = isUrgent(kind);
      const name = queueName(stage, urgent);
      const jobs = byQueue.get(name) ?? [];
      byQueue.set(name, jobs);
      jobs.push({
        id: `${runId}.${index}`,
        data: { runId, stage, index, isUrgent: urgent },
        priority: (urgent ? 1 : 100) + (deaths < SUSPECT_DEATHS ? 0 : deaths),
      });
    }
    for (const [name, jobs] of byQueue)
      await this.queue
        .add(name, jobs)
        .catch((error: unknown) => this.logger.warn({ err: error }, 'could not queue tasks'));
  }
}
