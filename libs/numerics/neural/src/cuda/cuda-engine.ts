import { errorMessage, Refusal } from '@leadline/domain';
import type { Engine } from '../engine';
import { allocateInput, type Executable } from '../xla/executable';
import type { TensorType } from '../xla/stablehlo';
import { loadTensorflow, type Addon, type Tf } from '../xla/tensorflow';
import { TensorflowExecutable } from '../xla/tensorflow-executable';
import { trace } from '../xla/tracer';
import { CompiledCohort } from './compiled-cohort';
import { traceEpoch } from './epoch-program';
import { partition, programShape, type Tuning } from './partition';
import { ProgramCache } from './program-cache';
import type { ProgramShape } from './program-shape';

export interface CudaOptions {
  /** Whether to compile for the CPU when there is no GPU, instead of refusing. */
  allowCpu: boolean;
  /** Populations are split so that their tensors take about this much at most. Default: 4 GiB. */
  memoryBytes?: number;
}

export interface CompiledEngine extends Engine {
  /** How many programs it has compiled so far. */
  compilations(): number;
}

export interface CudaEngine extends CompiledEngine {
  /** Where programs really run, such as `GPU (TensorFlow 2.19.1)`. */
  device: string;
  isGpu: boolean;
  /** The tensors now allocated. None are left between calls. */
  tensorCount(): number;
}

/** A GPU needs many lanes to be busy. A CPU gains little from them, and is fastest while a step fits in its cache. */
export const TUNINGS = {
  gpu: { memoryBytes: 2 ** 32, stepBytes: 2 ** 31, mostLanes: 4096, unroll: 1 },
  cpu: { memoryBytes: 2 ** 32, stepBytes: 2 ** 24, mostLanes: 16, unroll: 1 },
} satisfies Record<string, Tuning>;

export function compiledEngine(tuning: Tuning, compile: (shape: ProgramShape) => Executable): CompiledEngine {
  const programs = new ProgramCache(compile);
  return {
    partition: (members) => partition(members, tuning),
    open: (members) => new CompiledCohort(programs, programShape(members, tuning), members),
    compilations: () => programs.compilations,
  };
}

/** Use it from one thread only, which its calls block: the addon keeps one TensorFlow context for the whole process. */
export async function cudaEngine({ allowCpu, memoryBytes }: CudaOptions): Promise<CudaEngine> {
  const { tf, addon } = loadTensorflow();
  await tf.ready();
  const isGpu = addon.isUsingGpuDevice();
  if (!isGpu && !allowCpu) {
    throw new Refusal(
      `TensorFlow ${addon.TF_Version} found no GPU, and would run on the CPU more slowly than the CPU engine. ` +
        'Check that nvidia-smi lists a device, and that libtensorflow was built for the CUDA that is installed.',
    );
  }
  checkCompiler(tf, addon);
  const tuning = TUNINGS[isGpu ? 'gpu' : 'cpu'];
  return {
    ...compiledEngine(
      { ...tuning, memoryBytes: memoryBytes ?? tuning.memoryBytes },
      (shape) => new TensorflowExecutable(addon, traceEpoch(tf, shape)),
    ),
    device: `${isGpu ? 'GPU' : 'CPU'} (TensorFlow ${addon.TF_Version})`,
    isGpu,
    tensorCount: () => addon.getNumOfTensors(),
  };
}

/** Compiles and runs a small program, so that a missing tool or library stops a worker before it takes a job. */
function checkCompiler(tf: Tf, addon: Addon): void {
  const type: TensorType = { shape: [1, 8, 8], dtype: 'float32' };
  const program = trace(tf, [type, type], ([a, b]) => [tf.log(tf.matMul(a, b))]);
  let executable: Executable | undefined;
  try {
    executable = new TensorflowExecutable(addon, program);
    const [[result]] = executable.run([allocateInput(type).fill(1), allocateInput(type).fill(2)]);
    if (!(Math.abs(result - Math.log(16)) < 1e-5)) throw new Error(`the logarithm of 16 came out as ${result}`);
  } catch (cause) {
    throw new Refusal(
      `TensorFlow ${addon.TF_Version} cannot compile with XLA: ${errorMessage(cause).split('\n')[0]}. ` +
        'docs/networks.md lists the version, libraries and tools that it needs.',
      { cause },
    );
  } finally {
    executable?.close();
  }
}
