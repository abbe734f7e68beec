import { rowSpan } from '../checks';
import type { Engine } from '../engine';
import { computeLayout } from '../layout';
import { checkMemberFits, machineBytes } from '../memory';
import type { Member } from '../network';
import { Arena, MOST_BYTES } from './arena';
import { CpuTrainer } from './cpu-trainer';
import { LANES, arrangeSheet } from './sheet';

/** Trains members one after another on the calling thread, so a member's bits depend on nothing but that member. */
export function cpuEngine(): Engine {
  return {
    partition(members) {
      const limit = Math.min(MOST_BYTES, machineBytes() / 2);
      for (const member of members) checkMemberFits(trainingBytes(member), limit);
      return members.map((_, index) => [index]);
    },
    open([member]) {
      const arena = new Arena();
      const trainer = new CpuTrainer(arena, member);
      return {
        runEpoch: async ([plan], pause) => [plan && (await trainer.runEpoch(plan, pause))],
        close: () => arena.release(),
      };
    },
  };
}

/** About what a trainer allocates: the activations of a chunk, seven arrays of the weights' size, and the samples. */
function trainingBytes({ network, train, validation }: Member): number {
  const layout = computeLayout(network);
  const { records, chunk, stride } = arrangeSheet(network, layout);
  const sampleValues = [train, validation].reduce((sum, samples) => {
    if (!samples) return sum;
    const [start, end] = rowSpan(network, samples);
    return sum + (end - start) * network.inputs + 4 * samples.rows.length;
  }, 0);
  return records * Math.ceil(chunk / LANES) * stride + 4 * (7 * layout.size + sampleValues);
}
