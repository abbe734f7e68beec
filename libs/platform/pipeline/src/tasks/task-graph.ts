import type { NewTask, Pin, Run } from '@leadline/store';
import { JOB_STAGES, type IngestRequest, type JobName, type Jobs, type StrategyRequest } from '../jobs';
import { upstreamRun } from '../upstream';

/** How a walk on the side differs from its run's pin. */
export type SideWalk = Required<Pick<Pin, 'from' | 'to' | 'correctedBefore'>>;

/** A run's tasks, each naming those that it waits for. A task can name only earlier ones, so there is no cycle. */
export class TaskGraph {
  readonly tasks: NewTask[] = [];

  /** Returns the number by which later tasks name this one. */
  add<Name extends JobName>(job: Name, payload: Jobs[Name]['payload'], waitsFor: number[] = []): number {
    return this.tasks.push({ job, stage: JOB_STAGES[job], payload, waitsFor }) - 1;
  }

  /** Makes the tasks from number `first` on part of a side walk, which waits for the main walk's tasks. */
  setAside(first: number, side: SideWalk, main: number[]): void {
    for (const task of this.tasks.slice(first)) {
      task.payload = { ...(task.payload as object), side };
      task.waitsFor = [...task.waitsFor, ...main];
    }
  }

  /** Makes all the tasks so far work on one of the strategies that the run's own reads. */
  assignTo(upstream: string): void {
    for (const task of this.tasks) task.payload = { ...(task.payload as object), upstream };
  }
}

/** The run as a task sees it: under another pin, if the task is part of a side walk or of another strategy's walk. */
export function runForTask(whole: Run, payload: unknown): Run {
  const { side, upstream } = payload as { side?: SideWalk; upstream?: string };
  const run = upstream === undefined ? whole : upstreamRun(whole, upstream);
  return side && run.pin ? { ...run, pin: { ...run.pin, ...side } } : run;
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
