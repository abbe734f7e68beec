import type { JobQueue } from '@leadline/queue';
import type { Logger } from '@leadline/runtime';
import type { OpenTask, TaskRef } from '@leadline/store';

const [URGENT, ROUTINE] = [1, 2];

/** Wakes workers for open tasks. A failure loses nothing, since each stage's workers queue its open tasks again. */
export class Dispatcher {
  constructor(
    private readonly queue: JobQueue,
    private readonly logger: Logger,
  ) {}

  /** The tasks must be of one stage. */
  async dispatch(tasks: OpenTask[]): Promise<void> {
    if (tasks.length === 0) return;
    const jobs = tasks.map(({ kind, ...data }) => ({
      id: `${data.runId}.${data.index}`,
      data,
      priority: kind === 'live' || kind === 'ingest' ? URGENT : ROUTINE,
    }));
    await this.queue
      .add<TaskRef>(tasks[0].stage, jobs)
      .catch((error: unknown) => this.logger.warn({ err: error }, 'could not queue tasks'));
  }
}
