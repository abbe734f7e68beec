import type { NewTask } from '@leadline/store';
import { JOB_STAGES, type IngestRequest, type JobName, type Jobs, type StrategyRequest } from '../jobs';

/** A run's tasks, each naming those that it waits for. A task can name only earlier ones, so there is no cycle. */
export class TaskGraph {
  readonly tasks: NewTask[] = [];

  /** Returns the number by which later tasks name this one. */
  add<Name extends JobName>(job: Name, payload: Jobs[Name]['payload'], waitsFor: number[] = []): number {
    return this.tasks.push({ job, stage: JOB_STAGES[job], payload, waitsFor }) - 1;
  }
}

/** A load has one task for each feed. */
export function ingestTasks(request: IngestRequest, feeds: string[]): NewTask[] {
  const graph = new TaskGraph();
  for (const feed of feeds) graph.add('load-feed', { ...request, feed });
  return graph.tasks;
}

/** A strategy's run begins with one task, which plans the rest. */
export function strategyTasks(request: StrategyRequest): NewTask[] {
  const graph = new TaskGraph();
  graph.add('plan', request);
  return graph.tasks;
}
