import { setImmediate } from 'node:timers/promises';
import { checkMember } from './checks';
import type { Engine, Losses, Pause } from './engine';
import { Fit } from './fit';
import { checkPopulationFits } from './memory';
import type { Member, TrainedMember } from './network';

export interface TrainingHooks {
  /** Epochs count from 1. An epoch whose loss is not finite is not reported. */
  onEpoch?(member: number, epoch: number, losses: Losses): void;
  /** Awaited, so a member can be stored before training goes on. */
  onFinished?(member: number, result: TrainedMember): void | Promise<void>;
  /** Asked before each epoch, and during a long one. On `true`, training rejects with `TrainingStopped`. */
  shouldStop?(): boolean;
}

export class TrainingStopped extends Error {
  override readonly name = 'TrainingStopped';
}

const YIELD_EVERY_MS = 50;

/** Trains every member, whatever its shape and data. The results are in the members' order. */
export async function trainPopulation(
  engine: Engine,
  members: Member[],
  hooks: TrainingHooks = {},
): Promise<TrainedMember[]> {
  members.forEach(checkMember);
  checkPopulationFits(members);
  const results: TrainedMember[] = [];
  const pause = pauseFor(hooks);

  for (const indices of engine.partition(members)) {
    const fits = indices.map((index) => new Fit(members[index]));
    const cohort = engine.open(fits.map((fit) => fit.member));
    try {
      while (fits.some((fit) => !fit.finished)) {
        await pause();
        const plans = fits.map((fit) => (fit.finished ? undefined : fit.planEpoch()));
        const outcomes = await cohort.runEpoch(plans, pause);
        for (const [place, outcome] of outcomes.entries()) {
          if (!outcome) continue;
          const [fit, index] = [fits[place], indices[place]];
          if (fit.record(outcome)) hooks.onEpoch?.(index, fit.epochs, outcome.losses);
          if (!fit.finished) continue;
          results[index] = fit.result();
          await hooks.onFinished?.(index, results[index]);
        }
      }
    } finally {
      cohort.close();
    }
  }
  return results;
}

function pauseFor(hooks: TrainingHooks): Pause {
  let lastYield = performance.now();
  return async () => {
    // Timers and messages must get through: they renew a job's lock and bring its cancellation.
    if (performance.now() - lastYield > YIELD_EVERY_MS) {
      await setImmediate();
      lastYield = performance.now();
    }
    if (hooks.shouldStop?.()) throw new TrainingStopped('Training was stopped');
  };
}
