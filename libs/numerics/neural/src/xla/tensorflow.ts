import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { errorMessage, Refusal } from '@leadline/domain';
import type * as core from '@tensorflow/tfjs-core';
import type { Numbers } from './executable';

/** The library is loaded at run time. Users may not have its types, so no public declaration may lead here. */
export type Tf = typeof core;
export type Tensor = core.Tensor;

/** The part of tfjs-node-gpu's native addon that the engine calls. Tensors and models are known by their handles. */
export interface Addon {
  TF_Version: string;
  TF_FLOAT: number;
  TF_INT32: number;
  isUsingGpuDevice(): boolean;
  createTensor(shape: number[], dtype: number, values: Numbers): number;
  tensorDataSync(tensor: number): Float32Array;
  deleteTensor(tensor: number): void;
  getNumOfTensors(): number;
  loadSavedModel(folder: string, tags: string): number;
  /** The names are separated by commas. */
  runSavedModel(model: number, inputs: number[], inputNames: string, outputNames: string): { id: number }[];
  deleteSavedModel(model: number): void;
}

/** Loads tfjs-node-gpu from the folder in `LEADLINE_CUDA_DIR`. */
export function loadTensorflow(): { tf: Tf; addon: Addon } {
  const root = dirname(createRequire(import.meta.url).resolve('#root/package.json'));
  const folder = resolve(process.env.LEADLINE_CUDA_DIR || join(root, 'infra', 'cuda'));
  try {
    const tf = createRequire(join(folder, 'package.json'))('@tensorflow/tfjs-node-gpu') as Tf;
    return { tf, addon: (tf.findBackend('tensorflow') as unknown as { binding: Addon }).binding };
  } catch (cause) {
    throw new Refusal(
      `Cannot run @tensorflow/tfjs-node-gpu from ${folder}: ${errorMessage(cause).split('\n')[0]}. ` +
        'Install it there as docs/networks.md describes, or set LEADLINE_CUDA_DIR to where it is.',
      { cause },
    );
  }
}
