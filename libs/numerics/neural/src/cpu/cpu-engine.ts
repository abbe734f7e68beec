import type { Engine } from '../engine';
import { Arena } from './arena';
import { CpuTrainer } from './cpu-trainer';

/** Trains members one after another on the calling thread, so a member's bits depend on nothing but that member. */
export function cpuEngine(): Engine {
  return {
    partition: (members) => members.map((_, index) => [index]),
    open([entrant]) {
      const arena = new Arena();
      const trainer = new CpuTrainer(arena, entrant);
      return {
        runEpoch: async ([plan], pause) => [plan && (await trainer.runEpoch(plan, pause))],
        close: () => arena.release(),
      };
    },
  };
}
