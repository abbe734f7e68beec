import { Refusal } from '@leadline/domain';
import type { Engine } from '../engine';
import { partition } from './partition';
import { TensorCohort } from './tensor-cohort';
import { loadTensorflow } from './tensorflow';

export interface CudaOptions {
  /** Whether to run on TensorFlow's CPU kernels when there is no GPU, instead of refusing. */
  allowCpu: boolean;
  /** Populations are split so that their tensors take about this much at most. Default: 4 GiB. */
  memoryBytes?: number;
}

export interface CudaEngine extends Engine {
  /** Where operations really run, such as `GPU (TensorFlow 2.19.1)`. */
  device: string;
  isGpu: boolean;
  /** The tensors now allocated. None are left between populations. */
  tensorCount(): number;
}

/** Use it from one thread only: the addon keeps one TensorFlow context for the whole process. */
export async function cudaEngine({ allowCpu, memoryBytes = 2 ** 32 }: CudaOptions): Promise<CudaEngine> {
  const { tf, isGpu, version } = loadTensorflow();
  await tf.ready();
  if (!isGpu && !allowCpu) {
    throw new Refusal(
      `TensorFlow ${version} found no GPU, and would run on the CPU far more slowly than the CPU engine. ` +
        'Check that nvidia-smi lists a device, and that libtensorflow was built for the CUDA that is installed.',
    );
  }
  return {
    partition: (members) => partition(members, memoryBytes),
    open: (entrants) => new TensorCohort(tf, entrants),
    device: `${isGpu ? 'GPU' : 'CPU'} (TensorFlow ${version})`,
    isGpu,
    tensorCount: () => tf.memory().numTensors,
  };
}
