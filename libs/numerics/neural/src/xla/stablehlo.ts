import { range } from '../layout';

export interface TensorType {
  shape: number[];
  dtype: 'float32' | 'int32' | 'bool';
}

/** A tensor that the program will compute, by its name in the text. */
export interface Value extends TensorType {
  name: string;
}

/** A StableHLO module, as text, with the types that its main function takes and returns. */
export interface Program {
  text: string;
  inputs: TensorType[];
  outputs: TensorType[];
}

const ELEMENTS = { float32: 'f32', int32: 'i32', bool: 'i1' };

const typeText = ({ shape, dtype }: TensorType): string => `tensor<${[...shape, ELEMENTS[dtype]].join('x')}>`;
const typeList = (types: TensorType[]): string => types.map(typeText).join(', ');
const nameList = (values: Value[]): string => values.map(({ name }) => name).join(', ');
const integers = (list: number[]): string => (list.length > 0 ? `array<i64: ${list.join(', ')}>` : 'array<i64>');
const sameShape = (a: number[], b: number[]): boolean => a.join() === b.join();

/** Writes one function of StableHLO, the input language of the XLA compiler: https://openxla.org/stablehlo/spec. */
export class ModuleWriter {
  private readonly lines: string[] = [];
  /** Constants are written at the top of the function, where every loop can see them. */
  private readonly constants = new Map<string, string>();
  private valueCount = 0;

  /** A new name, for an argument or a result. */
  declare({ shape, dtype }: TensorType): Value {
    return { name: `%v${this.valueCount++}`, shape, dtype };
  }

  finish(inputs: Value[], outputs: Value[]): Program {
    const parameters = inputs.map((input) => `${input.name}: ${typeText(input)}`).join(', ');
    const text = [
      'module @leadline {',
      `func.func public @main(${parameters}) -> (${typeList(outputs)}) {`,
      ...[...this.constants].map(([literal, name]) => `${name} = stablehlo.constant ${literal}`),
      ...this.lines,
      `return ${nameList(outputs)} : ${typeList(outputs)}`,
      '}}',
    ].join('\n');
    const bare = ({ shape, dtype }: Value): TensorType => ({ shape, dtype });
    return { text, inputs: inputs.map(bare), outputs: outputs.map(bare) };
  }

  /** A single number fills the whole shape. */
  constant(values: ArrayLike<number>, { shape, dtype }: TensorType): Value {
    const all = dtype === 'float32' ? Float32Array.from(values) : Int32Array.from(values);
    const distinct = all.every((value) => value === all[0]) ? all.slice(0, 1) : all;
    // Hexadecimal keeps every bit, and can spell infinity.
    const literal = `dense<"0x${Buffer.from(distinct.buffer).toString('hex')}"> : ${typeText({ shape, dtype })}`;
    const name = this.constants.get(literal) ?? `%c${this.constants.size}`;
    this.constants.set(literal, name);
    return { name, shape, dtype };
  }

  /** The result has the first operand's type, but for what `differences` gives. */
  operation(kind: string, operands: Value[], differences: Partial<TensorType> = {}, attributes = ''): Value {
    const result = this.declare({ ...operands[0], ...differences });
    const signature = `(${typeList(operands)}) -> ${typeText(result)}`;
    this.lines.push(`${result.name} = "stablehlo.${kind}"(${nameList(operands)}) {${attributes}} : ${signature}`);
    return result;
  }

  reshape(x: Value, shape: number[]): Value {
    return sameShape(x.shape, shape) ? x : this.operation('reshape', [x], { shape });
  }

  /** The axes of `x` become the last ones, as in NumPy. */
  broadcast(x: Value, shape: number[]): Value {
    if (sameShape(x.shape, shape)) return x;
    const axes = range(shape.length - x.shape.length, shape.length);
    return this.operation('broadcast_in_dim', [x], { shape }, `broadcast_dimensions = ${integers(axes)}`);
  }

  transpose(x: Value, order: number[]): Value {
    const shape = order.map((axis) => x.shape[axis]);
    return this.operation('transpose', [x], { shape }, `permutation = ${integers(order)}`);
  }

  compare(direction: 'LT' | 'GT', a: Value, b: Value): Value {
    const attributes = `comparison_direction = #stablehlo<comparison_direction ${direction}>`;
    return this.operation('compare', [a, b], { dtype: 'bool' }, attributes);
  }

  slice(x: Value, axis: number, start: number, length: number): Value {
    const attributes = [
      `start_indices = ${integers(x.shape.map(() => 0).with(axis, start))}`,
      `limit_indices = ${integers(x.shape.with(axis, start + length))}`,
      `strides = ${integers(x.shape.map(() => 1))}`,
    ];
    return this.operation('slice', [x], { shape: x.shape.with(axis, length) }, attributes.join(', '));
  }

  concatenate(parts: Value[], axis: number): Value {
    const length = parts.reduce((sum, { shape }) => sum + shape[axis], 0);
    const shape = parts[0].shape.with(axis, length);
    return this.operation('concatenate', parts, { shape }, `dimension = ${axis} : i64`);
  }

  reduce(kind: 'add' | 'maximum', x: Value, axes: number[]): Value {
    const start = this.constant([kind === 'add' ? 0 : -Infinity], { shape: [], dtype: 'float32' });
    const result = this.declare({ ...x, shape: x.shape.filter((_, axis) => !axes.includes(axis)) });
    this.lines.push(
      `${result.name} = stablehlo.reduce(${x.name} init: ${start.name}) applies stablehlo.${kind} ` +
        `across dimensions = [${axes.join(', ')}] : (${typeList([x, start])}) -> ${typeText(result)}`,
    );
    return result;
  }

  /** A product of matrices for each index of the first axis, summed over the given axis of each operand. */
  batchProduct(a: Value, aAxis: number, b: Value, bAxis: number): Value {
    const attributes =
      'dot_dimension_numbers = #stablehlo.dot<lhs_batching_dimensions = [0], rhs_batching_dimensions = [0], ' +
      `lhs_contracting_dimensions = [${aAxis}], rhs_contracting_dimensions = [${bAxis}]>, ` +
      // By default, NVIDIA's GPUs since Ampere round the factors to 10-bit mantissas.
      'precision_config = [#stablehlo<precision HIGHEST>, #stablehlo<precision HIGHEST>]';
    const shape = [a.shape[0], a.shape[3 - aAxis], b.shape[3 - bAxis]];
    return this.operation('dot_general', [a, b], { shape }, attributes);
  }

  /** The rows of a matrix. The last axis of `indices` has length 1, and becomes the row. */
  gatherRows(matrix: Value, indices: Value): Value {
    const last = indices.shape.length - 1;
    const attributes =
      `dimension_numbers = #stablehlo.gather<offset_dims = [${last}], collapsed_slice_dims = [0], ` +
      `start_index_map = [0], index_vector_dim = ${last}>, slice_sizes = ${integers([1, matrix.shape[1]])}`;
    const shape = indices.shape.with(last, matrix.shape[1]);
    return this.operation('gather', [matrix, indices], { shape }, attributes);
  }

  /** One item along an axis, for an index that is known only when the program runs. */
  read(stack: Value, index: Value, axis = 0): Value {
    const shape = stack.shape.with(axis, 1);
    const operands = [stack, ...this.corner(stack, index, axis)];
    const item = this.operation('dynamic_slice', operands, { shape }, `slice_sizes = ${integers(shape)}`);
    return this.reshape(item, shape.toSpliced(axis, 1));
  }

  /** The stack with `item` at `index`. */
  write(stack: Value, index: Value, item: Value): Value {
    const update = this.reshape(item, stack.shape.with(0, 1));
    return this.operation('dynamic_update_slice', [stack, update, ...this.corner(stack, index, 0)]);
  }

  /** `for (index = from; index < to; index++) carried = body(index, carried)`. The body may read outer values. */
  loop(from: Value, to: Value, start: Value[], body: (index: Value, carried: Value[]) => Value[]): Value[] {
    const initial = [from, ...start];
    const parameters = initial.map((value) => this.declare(value));
    const [index, ...carried] = parameters;
    const { name } = this.declare(from);
    const bindings = parameters.map((parameter, at) => `${parameter.name} = ${initial[at].name}`).join(', ');
    this.lines.push(`${name}:${initial.length} = stablehlo.while(${bindings}) : ${typeList(initial)}`, 'cond {');
    const goesOn = this.compare('LT', index, to);
    this.lines.push(`stablehlo.return ${goesOn.name} : tensor<i1>`, '} do {');
    const next = [this.operation('add', [index, this.constant([1], index)]), ...body(index, carried)];
    this.lines.push(`stablehlo.return ${nameList(next)} : ${typeList(next)}`, '}');
    return start.map((value, at) => ({ ...value, name: `${name}#${at + 1}` }));
  }

  private corner(stack: Value, index: Value, axis: number): Value[] {
    return stack.shape.map((_, other) => (other === axis ? index : this.constant([0], index)));
  }
}
