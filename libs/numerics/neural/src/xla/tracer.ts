import type { KernelBackend, TensorInfo } from '@tensorflow/tfjs-core';
import { lowerings, type Attributes } from './lowering';
import { ModuleWriter, type Program, type TensorType, type Value } from './stablehlo';
import type { Tensor, Tf } from './tensorflow';

const BACKEND = 'stablehlo';

/** What a traced function can do that TF.js has no operation for. Gradients do not pass through these. */
export interface ControlFlow {
  /** `for (index = from; index < to; index++) carried = body(index, carried)`, with the body traced once. */
  loop(from: Tensor, to: Tensor, start: Tensor[], body: (index: Tensor, carried: Tensor[]) => Tensor[]): Tensor[];
  /** The item at `index` along an axis, by default the first. */
  read(stack: Tensor, index: Tensor, axis?: number): Tensor;
  /** The stack with `item` at `index`. */
  write(stack: Tensor, index: Tensor, item: Tensor): Tensor;
}

/**
 * Turns a function of TF.js operations into a program. It runs once, on a backend whose kernels compute nothing and
 * write StableHLO instead. TF.js differentiates above its kernels, so gradients are traced like anything else.
 */
export function trace(tf: Tf, types: TensorType[], body: (inputs: Tensor[], flow: ControlFlow) => Tensor[]): Program {
  const writer = new ModuleWriter();
  /** A tensor's data is a value of the program, or numbers that were given on the host. */
  const contents = new WeakMap<object, Value | ArrayLike<number>>();
  const store = (content: Value | ArrayLike<number>): object => {
    const dataId = {};
    contents.set(dataId, content);
    return dataId;
  };
  const toValue = ({ dataId, shape, dtype }: TensorInfo): Value => {
    const content = contents.get(dataId);
    if (!content) throw new Error('A traced function used a tensor from outside the trace');
    return 'name' in content ? content : writer.constant(content, { shape, dtype } as TensorType);
  };
  const toInfo = (value: Value): TensorInfo => ({ dataId: store(value), shape: value.shape, dtype: value.dtype });
  const toTensor = (value: Value): Tensor => tf.engine().makeTensorFromTensorInfo(toInfo(value));

  const flow: ControlFlow = {
    loop: (from, to, start, step) =>
      writer
        .loop(toValue(from), toValue(to), start.map(toValue), (index, carried) =>
          step(toTensor(index), carried.map(toTensor)).map(toValue),
        )
        .map(toTensor),
    read: (stack, index, axis) => toTensor(writer.read(toValue(stack), toValue(index), axis)),
    write: (stack, index, item) => toTensor(writer.write(toValue(stack), toValue(index), toValue(item))),
  };

  const kernels = Object.entries(lowerings(tf, writer));
  for (const [kernelName, lower] of kernels) {
    tf.registerKernel({
      kernelName,
      backendName: BACKEND,
      kernelFunc({ inputs, attrs }) {
        const values = Object.entries(inputs as Record<string, TensorInfo>).map(([key, info]) => [key, toValue(info)]);
        const result = lower(Object.fromEntries(values) as Record<string, Value>, attrs as unknown as Attributes);
        return Array.isArray(result) ? result.map(toInfo) : toInfo(result);
      },
    });
  }
  const previous = tf.getBackend();
  tf.registerBackend(BACKEND, () => storageOnly(tf, store));
  // A backend whose factory is synchronous takes effect at once.
  void tf.setBackend(BACKEND);
  try {
    const inputs = types.map((type) => writer.declare(type));
    let outputs: Value[] = [];
    tf.tidy(() => void (outputs = body(inputs.map(toTensor), flow).map(toValue)));
    return writer.finish(inputs, outputs);
  } finally {
    tf.removeBackend(BACKEND);
    for (const [kernelName] of kernels) tf.unregisterKernel(kernelName, BACKEND);
    if (previous) void tf.setBackend(previous);
  }
}

/** The rest of a backend. The garbage collector frees its data, so there is nothing to count. */
function storageOnly(tf: Tf, write: (values: ArrayLike<number>) => object): KernelBackend {
  return Object.assign(new tf.KernelBackend(), {
    write,
    disposeData: () => true,
    refCount: () => 1,
    numDataIds: () => 0,
    incRef: () => undefined,
    dispose: () => undefined,
  });
}
