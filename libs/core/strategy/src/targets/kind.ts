import type { Day } from '@leadline/domain';
import type { Column } from '@leadline/series';
import type { z } from 'zod';
import type { FeatureView } from '../feature-view';
import type { Every } from '../schema-parts';

/** What a model learns, with one row for each day on which it could have been asked. */
export interface Outcomes {
  days: Int32Array;
  /** By asset, then by row. NaN until the outcome has been released. */
  values: Float64Array[];
  /** When each row's outcome was released. */
  released: Int32Array;
}

/** What a decision on the view's date is about. */
export interface Question {
  /** The period that it speaks about. */
  period: Day;
  /** The days of the rows that lead up to it, ending with the decision date. */
  days: Day[];
  /** The last known value of the feature that is forecast. */
  last?: number;
  /** Optional assets whose prices have stopped. The decision leaves them out. */
  absent?: string[];
}

/** A question that was asked: the decision date, and the period that it spoke about. */
export interface Asked {
  date: Day;
  period: Day;
}

/** A target that is a later value of one feature. Scores read its outcomes through this. */
export interface Observable {
  feature: string;
  /** How many of the feature's periods pass between a question and its outcome, or go into the outcome. */
  reach: number;
  /** The outcome's level, and the day that it was released. Nothing while the column does not hold it. */
  outcome(column: Column, asked: Asked): { value: number; released: Day } | undefined;
}

/** A kind of target, set up for one strategy. */
export interface TargetHandler {
  /** The assets that a fit on this view covers; one unnamed, where the target is not per asset. */
  universe(view: FeatureView): (string | undefined)[];
  outcomes(view: FeatureView, assets: (string | undefined)[]): Outcomes;
  question(view: FeatureView, assets: (string | undefined)[], steps: number): Question;
  /** Present where models learn a change from the last known value, and not the level that they give. */
  change?: { fromLevel(level: number, last: number): number; toLevel(change: number, last: number): number };
  observable?: Observable;
}

/** What a target needs to know of its strategy. */
export interface TargetScope {
  every: Every;
  assets: string[];
  /** Series and assets that the strategy can do without. */
  optional: string[];
}

/** Each kind is a folder: `schema.ts` has its settings, and `index.ts` has this. */
export interface TargetKind<Schema extends z.ZodType> {
  schema: Schema;
  /** Set where there is an outcome for each asset. */
  fewestAssets?: number;
  /** The features or series that it reads, by the key that names each. */
  columns(settings: z.infer<Schema>): Record<string, string>;
  create(settings: z.infer<Schema>, scope: TargetScope): TargetHandler;
}
