/** Raised whenever the same member could train to, or the same weights predict, different bits. */
export const NEURAL_NUMERICS_VERSION = 1;

export type Activation = 'tanh' | 'relu' | 'sigmoid';

/** `hidden` lists the layers' widths; in a modular body, those of each of its two branches. Default activation: tanh. */
export type Body =
  | { type: 'perceptron'; hidden: number[]; activation?: Activation }
  | { type: 'modular'; topology: 1 | 2 | 3 | 4; hidden: number[]; activation?: Activation }
  | { type: 'lstm'; hidden: number[]; steps: number };

export type Head =
  | { type: 'regression' }
  | { type: 'binary'; classWeights?: [number, number] }
  | { type: 'ordinal' | 'coral'; classes: number; thresholdWeights?: number[]; classWeights?: number[] }
  | { type: 'listwise'; listSize: number };

export interface Network {
  inputs: number;
  body: Body;
  head: Head;
}

export interface Samples {
  /** Rows x inputs, already scaled. Every row that a sample reads must be finite. */
  features: Float32Array;
  /** The row of each sample. An LSTM reads the `steps` rows ending there, so overlapping windows are never copied. */
  rows: Int32Array;
  /**
   * One per sample: a value; 0 or 1; a level from 0 to `classes - 1`; or a relevance, higher being better, with each
   * `listSize` consecutive samples forming a list.
   */
  targets?: Float32Array;
}

export interface Training {
  epochs: number;
  /** In samples. A listwise head rounds it down to whole lists, at least one. */
  batchSize: number;
  learningRate: number;
  /** Adds `l2` times the sum of squared weights, biases apart, to the mean loss. Default: 0. */
  l2?: number;
  /** The most that the whole gradient's length may be. Default: no limit. */
  clipNorm?: number;
  /** Stops after this many epochs without a new best loss: on validation if there is any, else on training. */
  patience?: number;
  /** Default: `best` with validation samples, `last` without. */
  keep?: 'best' | 'last';
  /** Multiplies the learning rate by `factor`, down to `minimum`, after `patience` epochs without a new best loss. */
  plateau?: { patience: number; factor: number; minimum: number };
}

export interface Member {
  network: Network;
  training: Training;
  train: Samples;
  validation?: Samples;
  seed: number;
}

export interface TrainedMember {
  /** All NaN for a member that diverged, so that it can never predict. */
  weights: Float32Array;
  status: 'trained' | 'diverged';
  /** How many epochs ran. */
  epochs: number;
  /** Counted from 1; 0 if no epoch had a finite loss. */
  bestEpoch: number;
  /** The mean loss of each epoch, without the L2 penalty. Only finite losses are listed. */
  curves: { training: number[]; validation: number[] };
}

/** How many numbers a network predicts for each sample. */
export function outputCount({ head }: Pick<Network, 'head'>): number {
  return 'classes' in head ? head.classes - 1 : 1;
}

/** How many rows of features a sample reads. */
export function stepCount({ body }: Network): number {
  return body.type === 'lstm' ? body.steps : 1;
}

/** How many consecutive samples must stay together. */
export function listSize({ head }: Network): number {
  return head.type === 'listwise' ? head.listSize : 1;
}

/** The samples in a full batch. */
export function batchSize({ network, training }: Member): number {
  const size = listSize(network);
  return Math.max(1, Math.floor(training.batchSize / size)) * size;
}

export function predictsProbabilities({ head }: Network): boolean {
  return head.type !== 'regression' && head.type !== 'listwise';
}
