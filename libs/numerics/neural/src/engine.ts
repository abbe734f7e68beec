import type { Member } from './network';
import type { Examples } from './objective';

/** A member as an engine receives it. */
export interface PreparedMember extends Member {
  train: Examples;
  validation?: Examples;
  initialWeights: Float32Array;
}

export interface EpochPlan {
  /** The training samples in the order to take them. Consecutive ones form a batch, and the last may be short. */
  order: Int32Array;
  /** Adam's step size for each batch. */
  stepSizes: Float32Array;
}

export interface Losses {
  /** The mean over the epoch's batches, each measured before its update. */
  training: number;
  /** Measured after the epoch. */
  validation?: number;
}

export interface EpochOutcome {
  losses: Losses;
  /** Valid until the next epoch starts. */
  weights: Float32Array;
}

/** To be awaited often during an epoch. It lets the thread's other work through, and rejects once training must stop. */
export type Pause = () => Promise<void>;

/** Members that train in step, with their data and Adam's moments in the engine's memory. */
export interface Cohort {
  /** A member without a plan has finished: it has no outcome, and never gets a plan again. */
  runEpoch(plans: (EpochPlan | undefined)[], pause: Pause): Promise<(EpochOutcome | undefined)[]>;
  close(): void;
}

/** Does the arithmetic. Every decision (start, batch order, rates, stopping, what to keep) is the training loop's. */
export interface Engine {
  /** Splits the members' indices into cohorts. */
  partition(members: Member[]): number[][];
  open(members: PreparedMember[]): Cohort;
}
