import type { ModuleWriter, TensorType, Value } from './stablehlo';
import type { Tf } from './tensorflow';

/** The attributes that TF.js passes to the kernels below. Each kernel gets only its own. */
export interface Attributes extends TensorType {
  value: number;
  axis: number;
  keepDims: boolean;
  perm: number[];
  numOrSizeSplits: number | number[];
  transposeA: boolean;
  transposeB: boolean;
}

export type Lowering = (inputs: Record<string, Value>, attributes: Attributes) => Value | Value[];

/** The StableHLO for each TF.js kernel that the networks and their gradients use, by the kernel's name. */
export function lowerings({ backend_util, util }: Tf, writer: ModuleWriter): Record<string, Lowering> {
  const apply = (kind: string, ...operands: Value[]): Value => writer.operation(kind, operands);
  const filled = (like: TensorType, value: number): Value => writer.constant([value], like);
  const relu = (x: Value): Value => apply('maximum', x, filled(x, 0));
  const cast = (x: Value, dtype: Value['dtype']): Value => writer.operation('convert', [x], { dtype });
  const aligned = (a: Value, b: Value): [Value, Value] => {
    const shape = backend_util.assertAndGetBroadcastShape(a.shape, b.shape);
    return [writer.broadcast(a, shape), writer.broadcast(b, shape)];
  };

  const unary = (kind: string): Lowering => {
    return ({ x }) => apply(kind, x);
  };
  const binary = (kind: string): Lowering => {
    return ({ a, b }) => apply(kind, ...aligned(a, b));
  };
  const reduction = (kind: 'add' | 'maximum'): Lowering => {
    return ({ x }, { axis, keepDims }) => {
      const axes = util.parseAxisParam(axis, x.shape);
      const reduced = writer.reduce(kind, x, axes);
      return keepDims ? writer.reshape(reduced, backend_util.expandShapeToKeepDim(reduced.shape, axes)) : reduced;
    };
  };

  return {
    Add: binary('add'),
    Sub: binary('subtract'),
    Multiply: binary('multiply'),
    RealDiv: binary('divide'),
    Minimum: binary('minimum'),
    Greater: ({ a, b }) => writer.compare('GT', ...aligned(a, b)),
    Neg: unary('negate'),
    Tanh: unary('tanh'),
    Sqrt: unary('sqrt'),
    Exp: unary('exponential'),
    Log: unary('log'),
    Square: ({ x }) => apply('multiply', x, x),
    Relu: ({ x }) => relu(x),
    Step: ({ x }) => cast(writer.compare('GT', x, filled(x, 0)), 'float32'),
    // XLA's tanh is cheaper than its logistic function.
    Sigmoid: ({ x }) => {
      const half = filled(x, 0.5);
      return apply('add', half, apply('multiply', half, apply('tanh', apply('multiply', half, x))));
    },
    Softplus: ({ x }) => {
      const tail = apply('exponential', apply('negate', apply('abs', x)));
      return apply('add', relu(x), apply('log', apply('add', filled(x, 1), tail)));
    },
    Sum: reduction('add'),
    Max: reduction('maximum'),
    BatchMatMul: ({ a, b }, { transposeA, transposeB }) =>
      writer.batchProduct(a, transposeA ? 1 : 2, b, transposeB ? 2 : 1),

    Identity: ({ x }) => x,
    Cast: ({ x }, { dtype }) => cast(x, dtype),
    Fill: (_, { shape, value, dtype }) => filled({ shape, dtype }, value),
    Reshape: ({ x }, { shape }) => writer.reshape(x, util.inferFromImplicitShape(shape, util.sizeFromShape(x.shape))),
    Transpose: ({ x }, { perm }) => writer.transpose(x, perm),
    GatherNd: ({ params, indices }) => writer.gatherRows(params, indices),
    Concat: (parts, { axis }) => writer.concatenate(Object.values(parts), axis),
    SplitV: ({ x }, { numOrSizeSplits, axis }) => {
      let end = 0;
      return backend_util
        .prepareSplitSize({ ...x, dataId: {} }, numOrSizeSplits, axis)
        .map((length) => writer.slice(x, axis, (end += length) - length, length));
    },
  };
}
