import type { MessagePort } from 'node:worker_threads';
import { cpuEngine, cudaEngine, trainPopulation, type Engine, type Member, type TrainedMember } from '@leadline/neural';

export type TrainingEvent = { member: number; result: TrainedMember } | { member: number; epoch: number; loss: number };

const REPORT_MILLISECONDS = 500;

let engine: Engine | undefined;

/** Makes this thread train on TensorFlow from now on, and says which device that is. */
export async function startCuda(allowCpu: boolean): Promise<string> {
  const cuda = await cudaEngine({ allowCpu });
  engine = cuda;
  return cuda.device;
}

/** `stop` is shared memory, because a thread that is training takes no messages. */
export async function trainMembers(
  members: Member[],
  device: 'cpu' | 'cuda',
  events: MessagePort,
  stop: Int32Array,
): Promise<TrainedMember[]> {
  if (device === 'cuda' && !engine) throw new Error('the CUDA engine has not been started in this thread');
  const send = (event: TrainingEvent): void => events.postMessage(event);
  let reportedAt = performance.now();
  try {
    return await trainPopulation((engine ??= cpuEngine()), members, {
      shouldStop: () => Atomics.load(stop, 0) !== 0,
      onFinished: (member, result) => send({ member, result }),
      onEpoch(member, epoch, losses) {
        if (performance.now() - reportedAt < REPORT_MILLISECONDS) return;
        reportedAt = performance.now();
        send({ member, epoch, loss: losses.validation ?? losses.training });
      },
    });
  } finally {
    events.close();
  }
}
