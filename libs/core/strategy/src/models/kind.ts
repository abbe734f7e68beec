import type { Exhibit } from '@leadline/domain';
import type { z } from 'zod';
import type { Columns, FeatureView } from '../feature-view';
import type { Prediction } from '../predictions';
import type { Problem } from '../problems';
import type { Unfit } from '../unfit';
import type { CommonSettings, Model, WithTarget } from './model';
import type { NetworkTrainer } from './network/fit';

/** Where a model is fitted: on `hmm-trainer`, on `ann-trainer`, or on that service's CUDA queue. */
export type Trainer = 'hmm' | 'cpu' | 'cuda';

type Settings<Schema extends z.ZodType> = WithTarget<z.infer<Schema>>;

/**
 * One kind of model. Each is a folder: `schema.ts` has its settings, and `index.ts` has this. A view holds only what
 * was known on its date, so a kind cannot see the future. A `Refusal` or `Waiting` that it throws costs the dates that
 * needed the model. A fit must be plain data, since it is cached and crosses threads.
 */
export interface ModelKind<
  Schema extends z.ZodType<CommonSettings> = z.ZodType<CommonSettings>,
  Fit extends object = object,
  Step = Record<string, unknown>,
  Draft extends object = Fit,
> {
  schema: Schema;
  /** One step of `search.NAME`, for a kind that can be searched. */
  searchStep?: z.ZodType<Step>;
  /** What the schema cannot see. Paths start inside the model's block. */
  check?(model: Model<Settings<Schema>, Step>): Iterable<Problem>;
  trainer(settings: Settings<Schema>): Trainer;
  /** Enough for a job of about a second. No result depends on it. */
  refitsPerJob(model: Model<Settings<Schema>, Step>): number;

  /** Fits the model on a refit date or, where the kind has `train`, prepares for that. */
  fit(model: Model<Settings<Schema>, Step>, view: FeatureView): Draft;
  /** Finishes the drafts of several refit dates together, as one population. */
  train?(model: Model<Settings<Schema>, Step>, drafts: Draft[], trainer: NetworkTrainer): Promise<(Fit | Unfit)[]>;
  predict(model: Model<Settings<Schema>, Step>, fit: Fit, view: FeatureView): Prediction;

  /**
   * For a kind whose outputs are the probabilities of states. Such a model has seen no outcome, so those that read it
   * get its whole history from the current fit. Every other kind is read through its walk-forward predictions.
   */
  states?: {
    names(settings: Settings<Schema>): string[];
    history(model: Model<Settings<Schema>, Step>, fit: Fit, view: FeatureView): Columns;
  };

  /** Set where a fit reads no data, so that the model needs no earlier predictions of those that it reads. */
  learnsNothing?: true;

  warnings?(fit: Fit): string[];
  /** What a backtest shows of the last fit. */
  exhibits?(model: Model<Settings<Schema>, Step>, fit: Fit): Record<string, Exhibit>;
  /** What `export` writes, by path: bytes, or a value to write as JSON. */
  files(model: Model<Settings<Schema>, Step>, fit: Fit): Record<string, Uint8Array | object>;
}
