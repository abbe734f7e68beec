import type { Engine } from '../engine';
import { Arena } from './arena';
import { CpuTrainer } from './cpu-trainer';

/** Trains members one after another on the calling thread, so a member's bits depend on nothing but that member. */
export function cpuEngine(): Engine {
  return {
    partition: (members) => members.map((_, index) => [index]),
    open(entrants) {
      const arena = new Arena();
      const trainers = entrants.map((entrant) => new CpuTrainer(arena, entrant));
      return {
        runEpoch: (plans) => plans.map((plan, place) => plan && trainers[place].runEpoch(plan)),
        close: () => arena.release(),
      };
    },
  };
}
