import { parentPort, workerData } from 'node:worker_threads';
import { isRefusal } from '@leadline/domain';
import { bytesInput, fileInput } from './formats/input';
import type { ReadJob, ReadReply } from './read-in-thread';
import { readInput } from './read-series';

const { content, name, options } = workerData as ReadJob;
try {
  const input = typeof content === 'string' ? await fileInput(content) : bytesInput(content);
  const reading = await readInput(input, name, options);
  const columns = reading.series.flatMap(({ periods, values, releases }) => [periods, values, releases ?? periods]);
  const buffers = new Set(columns.map(({ buffer }) => buffer as ArrayBuffer));
  parentPort?.postMessage({ reading } satisfies ReadReply, [...buffers]);
} catch (error) {
  if (!isRefusal(error)) throw error;
  parentPort?.postMessage({ refusal: error.message } satisfies ReadReply);
}
