import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import util from 'node:util';
import { messageOf, Refusal } from '@leadline/domain';
import type * as core from '@tensorflow/tfjs-core';

/** Only types come from the main install. The library itself is loaded at run time. */
export type Tf = typeof core;
export type Tensor = core.Tensor;

interface NativeTensorflow {
  tf: Tf;
  isGpu: boolean;
  version: string;
}

interface NativeBackend {
  isUsingGpuDevice: boolean;
  binding: { TF_Version: string; deleteTensor(handle: number): void };
  tensorMap: core.DataStorage<{ id: number }>;
  disposeData(data: object, force?: boolean): boolean;
}

/** Loads tfjs-node-gpu from the folder in `LEADLINE_CUDA_DIR`, and runs one operation to prove that it works. */
export function loadTensorflow(): NativeTensorflow {
  const root = dirname(createRequire(import.meta.url).resolve('#root/package.json'));
  const folder = resolve(process.env.LEADLINE_CUDA_DIR || join(root, 'infra', 'cuda'));
  // Since Ampere, NVIDIA's GPUs multiply with 10-bit mantissas unless told otherwise. Native code does not see what a
  // worker thread sets, so a process that trains in one must set this first.
  process.env.NVIDIA_TF32_OVERRIDE ??= '0';
  // The binding calls these on every operation. Node 23 removed the first, and warns of the second.
  Object.assign(util, {
    isNullOrUndefined: (value: unknown) => value === null || value === undefined,
    isArray: Array.isArray,
  });
  try {
    const tf = createRequire(join(folder, 'package.json'))('@tensorflow/tfjs-node-gpu') as Tf;
    const [product] = tf.tidy(() => tf.matMul([[1, 2]], [[3], [4]]).dataSync());
    if (product !== 11) throw new Error(`a test product gave ${product} instead of 11`);
    const backend = tf.backend() as unknown as NativeBackend;
    freeWrappedHandles(backend);
    return { tf, isGpu: backend.isUsingGpuDevice, version: backend.binding.TF_Version };
  } catch (cause) {
    throw new Refusal(
      `Cannot run @tensorflow/tfjs-node-gpu from ${folder}: ${messageOf(cause).split('\n')[0]}. ` +
        'Install it there as docs/networks.md describes, or set LEADLINE_CUDA_DIR to where it is.',
      { cause },
    );
  }
}

/**
 * The addon numbers tensors with a 32-bit counter, which some hours of training overflow, and the backend never frees
 * a tensor whose number is negative. It uses -1 for one that has not been uploaded.
 */
function freeWrappedHandles(backend: NativeBackend): void {
  const stock = Object.getPrototypeOf(backend) as NativeBackend;
  backend.disposeData = (data, force) => {
    const handle = backend.tensorMap.has(data) ? backend.tensorMap.get(data).id : -1;
    const freed = stock.disposeData.call(backend, data, force);
    if (freed && handle < -1) backend.binding.deleteTensor(handle);
    return freed;
  };
}
