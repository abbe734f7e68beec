import { addAbortListener } from 'node:events';
import { MessageChannel } from 'node:worker_threads';
import { checkPopulationFits, type Member, type TrainedMember } from '@leadline/neural';
import type { ThreadPool, Task, TrainingEvent } from '@leadline/pipeline';
import type { Artifacts } from '@leadline/store';

const CHECKPOINT_MILLISECONDS = 1000;
/** Several groups for each thread even out members that stop early. */
const GROUPS_PER_THREAD = 4;
/** A job's networks are stored as base64, and V8's longest string has 512 MiB. */
const MOST_WEIGHT_BYTES = 320 * 2 ** 20;

/** Spreads a population over a pool, reports its progress, and keeps finished members so that a second attempt resumes. */
export class PopulationTrainer {
  private readonly stop = new Int32Array(new SharedArrayBuffer(4));

  constructor(
    private readonly pool: ThreadPool,
    private readonly device: 'cpu' | 'cuda',
    private readonly checkpoints: Artifacts<TrainedMember>,
    private readonly keyPrefix: string,
    private readonly task: Pick<Task, 'signal' | 'report'>,
  ) {
    task.signal.addEventListener('abort', () => Atomics.store(this.stop, 0, 1));
  }

  async train(members: Member[], names: string[]): Promise<TrainedMember[]> {
    this.task.signal.throwIfAborted();
    checkPopulationFits(members, MOST_WEIGHT_BYTES);
    const keys = names.map((name) => this.keyPrefix + name);
    const saved = await this.checkpoints.get(keys);
    const results = keys.map((key) => saved.get(key));
    const remaining = [...members.keys()].filter((member) => !results[member]);
    const unsaved: [string, TrainedMember][] = [];
    let finished = saved.size;

    const onEvent = (member: number, event: TrainingEvent): void => {
      if ('result' in event) {
        unsaved.push([keys[member], event.result]);
        finished++;
      }
      const detail = 'epoch' in event ? `, epoch ${event.epoch}, loss ${event.loss.toPrecision(4)}` : '';
      this.task.report(finished / members.length, `${finished} of ${members.length} networks${detail}`);
    };
    // A checkpoint that fails costs only the time to train its members again.
    const timer = setInterval(
      () => void this.checkpoints.put(unsaved.splice(0)).catch(() => undefined),
      CHECKPOINT_MILLISECONDS,
    );
    const trainGroup = async (group: number[]): Promise<void> => {
      const { port1, port2 } = new MessageChannel();
      port1.on('message', (event: TrainingEvent) => onEvent(group[event.member], event)).unref();
      const own = group.map((member) => members[member]);
      // An open port would hold on to its listener, and so to the training data.
      const trained = await this.pool
        .run('trainMembers', own, this.device, port2, this.stop)
        .finally(() => port1.close());
      group.forEach((member, at) => (results[member] = trained[at]));
    };
    try {
      await unlessAborted(Promise.all(this.splitIntoGroups(remaining).map(trainGroup)), this.task.signal);
    } finally {
      clearInterval(timer);
    }
    return results as TrainedMember[];
  }

  private splitIntoGroups(members: number[]): number[][] {
    const size =
      this.device === 'cuda' ? members.length : Math.ceil(members.length / (this.pool.threads * GROUPS_PER_THREAD));
    return Array.from({ length: size && Math.ceil(members.length / size) }, (_, group) =>
      members.slice(group * size, (group + 1) * size),
    );
  }
}

/** A thread cannot stop while XLA compiles, so a cancelled task does not wait for it. */
function unlessAborted(work: Promise<unknown>, signal: AbortSignal): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const listener = addAbortListener(signal, () => reject(signal.reason as Error));
    void work.then(resolve, reject).finally(() => listener[Symbol.dispose]());
  });
}
