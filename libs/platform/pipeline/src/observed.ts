import type { EventEmitter } from 'node:events';
import { isRefusal, type RunKind, type Stage } from '@leadline/domain';
import type { Logger } from '@leadline/runtime';
import type { Handler } from './stage-worker';

export const TASK_OUTCOMES = ['done', 'refused', 'stopped', 'error'] as const;

export interface TaskEnd {
  stage: Stage;
  kind: RunKind;
  outcome: (typeof TASK_OUTCOMES)[number];
  seconds: number;
}

interface Listeners {
  logger: Logger;
  tasks: EventEmitter<{ end: [TaskEnd] }>;
}

/** The same handler, with its time and outcome announced. */
export function observed({ logger, tasks }: Listeners, stage: Stage, handle: Handler): Handler {
  return async (task) => {
    const { id: runId, request } = task.run;
    const startedAt = performance.now();
    let outcome: TaskEnd['outcome'] = 'done';
    try {
      return await handle(task);
    } catch (error) {
      outcome = task.signal.aborted ? 'stopped' : isRefusal(error) ? 'refused' : 'error';
      if (isRefusal(error)) logger.info({ runId, stage, reason: error.message }, 'task refused');
      throw error;
    } finally {
      tasks.emit('end', { stage, kind: request.kind, outcome, seconds: (performance.now() - startedAt) / 1000 });
    }
  };
}
