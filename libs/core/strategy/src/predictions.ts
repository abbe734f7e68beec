import type { Day } from '@leadline/domain';
import type { Unfit } from './unfit';

/** What a model, or a signal's `from`, gave on one date. A signal's rule turns the latter into a decision. */
export interface Prediction {
  date: Day;
  period: Day;
  /** The names of the states or assets that `values` are for; empty for a single value. */
  names: string[];
  values: number[];
  /** The same from each ensemble member alone. */
  bySeed: number[][];
  /** The last known value of the feature that a `value` or `next` target forecasts. */
  last?: number;
}

export interface Predictions {
  made: Prediction[];
  missed: [date: Day, why: Unfit][];
  warnings: string[];
}

/** Each model's walk-forward predictions, by its name and then by refit. */
export type ModelOutputs = ReadonlyMap<string, Predictions[]>;

/** The models of one refit, by name. Only a model's own kind knows the shape of its fit. */
export type Fits = ReadonlyMap<string, object>;
