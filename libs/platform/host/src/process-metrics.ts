import { STAGES } from '@leadline/domain';
import { TASK_OUTCOMES, type Platform } from '@leadline/pipeline';
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';

const BUCKETS = [0.05, 0.25, 1, 2.5, 5, 15, 60, 300, 1800];
const PING_MILLISECONDS = 2000;

/** False when the work fails or hangs. */
export function answers(work: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    setTimeout(resolve, PING_MILLISECONDS, false).unref();
    work.then(
      () => resolve(true),
      () => resolve(false),
    );
  });
}

/** What one process knows of itself. */
export function processMetrics({ taskEvents, store, queue }: Platform): Registry {
  const registers = [new Registry()];
  collectDefaultMetrics({ register: registers[0] });
  const times = new Histogram({
    name: 'leadline_task_duration_seconds',
    help: 'Time that a finished task took',
    labelNames: ['stage', 'kind'],
    buckets: BUCKETS,
    registers,
  });
  const outcomes = new Counter({
    name: 'leadline_tasks_total',
    help: 'Attempts at tasks, by how they ended',
    labelNames: ['stage', 'outcome'],
    registers,
  });
  // Prometheus sees no increase in a series that first appears at 1.
  for (const stage of STAGES) for (const outcome of TASK_OUTCOMES) outcomes.inc({ stage, outcome }, 0);
  taskEvents.on('end', ({ stage, kind, outcome, seconds }) => {
    outcomes.inc({ stage, outcome });
    if (outcome === 'done') times.observe({ stage, kind }, seconds);
  });
  new Gauge({
    name: 'leadline_dependency_up',
    help: 'Whether this process gets an answer from the server',
    labelNames: ['dependency'],
    registers,
    async collect() {
      const [database, redis] = await Promise.all([answers(store.ping()), answers(queue.ping())]);
      this.set({ dependency: 'database' }, Number(database));
      this.set({ dependency: 'redis' }, Number(redis));
    },
  });
  return registers[0];
}
