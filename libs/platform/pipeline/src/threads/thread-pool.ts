import { AsyncLocalStorage } from 'node:async_hooks';
import { MessagePort } from 'node:worker_threads';
import { Refusal } from '@leadline/domain';
import { packagePath } from '@leadline/runtime';
import { Piscina } from 'piscina';
import type * as computations from './computations';

type Computations = typeof computations;

/** Whether the task in hand is on the way to a live signal. */
export const urgency = new AsyncLocalStorage<boolean>();

/** A pool of threads for the numerics, which keeps the event loop free to renew job locks. */
export class ThreadPool {
  private pool?: Piscina;
  private closed = false;

  private readonly running = { urgent: 0, routine: 0 };
  private readonly waiting = { urgent: [] as (() => void)[], routine: [] as (() => void)[] };

  /** Spare threads take urgent work while routine work has the others. */
  constructor(
    readonly threads: number,
    private readonly spareThreads = 0,
  ) {}

  /** Threads take a moment to load, so a service starts them before its first job. */
  start(minThreads = Math.min(this.threads, 2)): Piscina {
    if (this.closed) throw new Error('the pool is closed');
    const filename = packagePath('dist/numerics.worker.js');
    return (this.pool ??= new Piscina({
      filename,
      minThreads,
      maxThreads: this.threads + this.spareThreads,
      idleTimeout: 60_000,
      recordTiming: false,
      // A thread that waited on shared memory would never return to its event loop, where closed ports are freed.
      atomics: 'disabled',
    }));
  }

  run<Name extends keyof Computations>(
    name: Name,
    ...args: Parameters<Computations[Name]>
  ): Promise<Awaited<ReturnType<Computations[Name]>>> {
    const transferList = (args as unknown[]).filter((arg) => arg instanceof MessagePort);
    return this.inTurn((pool) => pool.run({ name, args }, { transferList: transferList as never })) as Promise<
      Awaited<ReturnType<Computations[Name]>>
    >;
  }

  /** Calls an export of another `FILE.worker.ts` on the same threads. */
  runIn<Call extends (args: never) => unknown>(
    file: string,
    name: string,
    args: Parameters<Call>[0],
  ): Promise<Awaited<ReturnType<Call>>> {
    return this.inTurn((pool) => pool.run(args, { filename: packagePath(`dist/${file}.worker.js`), name })) as Promise<
      Awaited<ReturnType<Call>>
    >;
  }

  async close(): Promise<void> {
    if (this.closed) return;
    this.closed = true;
    await this.pool?.destroy();
  }

  /** Calls wait here, since the pool's own queue is first come, first served. */
  private async inTurn(call: (pool: Piscina) => Promise<unknown>): Promise<unknown> {
    const lane = urgency.getStore() ? 'urgent' : 'routine';
    await new Promise<void>((resolve) => {
      this.waiting[lane].push(resolve);
      this.admit();
    });
    try {
      return await call(this.start(0));
    } catch (error) {
      // An error that crosses from a thread loses its class and its name, and only its stack still begins with that name.
      throw error instanceof Error && error.stack?.startsWith('Refusal: ') ? new Refusal(error.message) : error;
    } finally {
      this.running[lane]--;
      this.admit();
    }
  }

  private admit(): void {
    const { running, waiting, threads } = this;
    for (const [lane, limit] of [
      ['urgent', threads + this.spareThreads],
      ['routine', threads],
    ] as const) {
      while (waiting[lane].length > 0 && running[lane] < threads && running.urgent + running.routine < limit) {
        running[lane]++;
        waiting[lane].shift()?.();
      }
    }
  }
}
