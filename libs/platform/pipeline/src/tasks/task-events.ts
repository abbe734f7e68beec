import { EventEmitter } from 'node:events';
import type { RunKind, Stage } from '@leadline/domain';

export const TASK_OUTCOMES = ['done', 'refused', 'stopped', 'error'] as const;

export interface TaskEnd {
  stage: Stage;
  kind: RunKind;
  outcome: (typeof TASK_OUTCOMES)[number];
  seconds: number;
}

/** Announces how each attempt at a task ended, for the process's metrics. */
export class TaskEvents extends EventEmitter<{ end: [TaskEnd] }> {}
