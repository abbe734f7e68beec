import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { Refusal } from '@leadline/domain';
import { packagePath } from '@leadline/runtime';
import { readWhole, type Input } from './formats/input';
import { LIMITS } from './limits';
import { readInput, type Reading, type ReadOptions } from './read-series';

export interface ReadJob {
  /** A path, or the bytes themselves. */
  content: string | Uint8Array;
  name: string;
  options: ReadOptions;
}

export type ReadReply = { reading: Reading } | { refusal: string };

/** A smaller input is read in less time than a thread takes to start. */
const LARGE_BYTES = 2 ** 20;

/** Reads a large input on a thread of its own, so that this one goes on renewing job locks and answering requests. */
export async function readInThread(
  input: Input,
  name: string,
  options: ReadOptions,
  signal?: AbortSignal,
): Promise<Reading> {
  if (input.size < LARGE_BYTES) return readInput(input, name, options);
  const content = input.file?.path ?? (await readWhole(input, LIMITS.bytes, 'the file'));
  const workerData: ReadJob = { content, name, options };
  const worker = new Worker(packagePath('dist/read.worker.js'), {
    workerData,
    resourceLimits: { maxYoungGenerationSizeMb: 16 },
  });
  try {
    const [reply] = (await once(worker, 'message', { signal })) as [ReadReply];
    await input.file?.assertUnchanged();
    if ('refusal' in reply) throw new Refusal(reply.refusal);
    return reply.reading;
  } finally {
    await worker.terminate();
  }
}
