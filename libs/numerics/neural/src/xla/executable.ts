import type { TensorType } from './stablehlo';

export type Numbers = Float32Array | Int32Array;

/**
 * Zeros to feed to a program. They are misaligned on purpose, which makes TensorFlow copy them. It would otherwise borrow
 * the array, and might hand it back to V8 from one of its own threads.
 */
export function allocateInput({ shape, dtype }: TensorType): Numbers {
  const length = shape.reduce((product, size) => product * size, 1);
  return new (dtype === 'int32' ? Int32Array : Float32Array)(length + 1).subarray(1);
}

/** A program that is ready to run. Calls block their thread, and the first one compiles. */
export interface Executable {
  /** Takes arrays from `allocateInput`. The first is sent only when it is another array than last time. */
  run(inputs: Numbers[]): Float32Array[];
  /** Frees the device's copy of the first input. */
  release(): void;
  /** Frees the compiled code as well. */
  close(): void;
}
