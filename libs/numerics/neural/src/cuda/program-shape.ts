import { computeLayout } from '../layout';
import { outputCount, type Network } from '../network';
import type { TensorType } from '../xla/stablehlo';

/** All that a compiled program depends on. Cohorts with equal shapes share one. */
export interface ProgramShape {
  /** Without its loss weights, which are inputs. */
  network: Network;
  /** The members that one call trains side by side. */
  lanes: number;
  /** The samples in a batch. */
  width: number;
  /** The most batches that one call can take. */
  capacity: number;
  /** The rows in the table of features. */
  rows: number;
  /** Whether any member has validation samples, and whether any has a `clipNorm`. */
  validates: boolean;
  clips: boolean;
  /** An LSTM's steps in each round of its time loop. */
  unroll: number;
}

/** What a call changes. The program returns these, in this order, for the next call to take. */
export const CARRIED = ['weights', 'mean', 'square', 'trainingLoss', 'validationLoss'] as const;

const floats = (...shape: number[]): TensorType => ({ shape, dtype: 'float32' });
const integers = (...shape: number[]): TensorType => ({ shape, dtype: 'int32' });

export type InputName =
  | (typeof CARRIED)[number]
  | ('features' | 'decay' | 'clipNorm' | 'shares')
  | ('starts' | 'targets' | 'importance' | 'perSample' | 'stepSizes' | 'trainingEnd' | 'validationEnd');

/** The program's inputs, in order. */
export function inputTypes({ network, lanes, width, capacity, rows }: ProgramShape): Record<InputName, TensorType> {
  const { size } = computeLayout(network);
  return {
    features: floats(rows, network.inputs),
    weights: floats(lanes, size),
    // Adam's two moments.
    mean: floats(lanes, size),
    square: floats(lanes, size),
    // Sums over the epoch's samples so far.
    trainingLoss: floats(lanes, 1),
    validationLoss: floats(lanes, 1),
    decay: floats(lanes, size),
    clipNorm: floats(lanes, 1),
    shares: floats(lanes, outputCount(network), 1),
    // For each sample of each batch, the first row of its window, its target and its weight, which is 0 for padding.
    starts: integers(lanes, capacity, width, 1),
    targets: floats(lanes, capacity, 1, width),
    importance: floats(lanes, capacity, 1, width),
    // One over the number of samples in the batch. Both are 0 for a member that has no batch left, which holds it still.
    perSample: floats(lanes, capacity, 1),
    stepSizes: floats(lanes, capacity, 1),
    // The batches before the first of these train, and those from there to the second validate.
    trainingEnd: integers(),
    validationEnd: integers(),
  };
}
