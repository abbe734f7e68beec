import { MessagePort } from 'node:worker_threads';
import { packagePath } from '@leadline/runtime';
import { Piscina } from 'piscina';
import type * as operations from './operations';

type Operations = typeof operations;

/** A pool of threads for the numerics, which keeps the event loop free to renew job locks. */
export class Numerics {
  private pool?: Piscina;
  private closed = false;

  constructor(readonly threads: number) {}

  /** Threads take a moment to load, so a service starts them before its first job. */
  start(minThreads = Math.min(this.threads, 2)): Piscina {
    if (this.closed) throw new Error('the pool is closed');
    const filename = packagePath('dist/numerics.worker.js');
    return (this.pool ??= new Piscina({
      filename,
      minThreads,
      maxThreads: this.threads,
      idleTimeout: 60_000,
      recordTiming: false,
    }));
  }

  run<Name extends keyof Operations>(
    name: Name,
    ...args: Parameters<Operations[Name]>
  ): Promise<Awaited<ReturnType<Operations[Name]>>> {
    const transferList = (args as unknown[]).filter((arg) => arg instanceof MessagePort);
    return this.start(0).run({ name, args }, { transferList: transferList as never }) as Promise<
      Awaited<ReturnType<Operations[Name]>>
    >;
  }

  /** Calls an export of another `FILE.worker.ts` on the same threads. */
  runIn<Call extends (args: never) => unknown>(
    file: string,
    name: string,
    args: Parameters<Call>[0],
  ): Promise<Awaited<ReturnType<Call>>> {
    return this.start(0).run(args, { filename: packagePath(`dist/${file}.worker.js`), name }) as Promise<
      Awaited<ReturnType<Call>>
    >;
  }

  async close(): Promise<void> {
    if (this.closed) return;
    this.closed = true;
    await this.pool?.destroy();
  }
}
