import { addProduct, ROW, VECTOR } from './sheet';

/**
 * Rewrites a matrix as panels of four outputs: their biases (zero if `biases` is), then their weights input by input.
 * The steps are in elements, so swapping them packs the transpose. `panels` must start out as zeros.
 */
export function pack(
  panels: usize,
  matrix: usize,
  biases: usize,
  inputs: usize,
  outputs: usize,
  inputStep: usize,
  outputStep: usize,
): void {
  for (let output: usize = 0; output < outputs; output++) {
    const head = panels + (output / 4) * (inputs + 1) * VECTOR + (output % 4) * 4;
    if (biases) store<f32>(head, load<f32>(biases + 4 * output));
    let source = matrix + 4 * output * outputStep;
    for (let at = head; at < head + inputs * VECTOR; at += VECTOR, source += 4 * inputStep) {
      store<f32>(at, load<f32>(source), VECTOR);
    }
  }
}

/**
 * One panel's first `width` outputs, for each column. Four outputs by two vectors are as many sums as stay in the
 * sixteen registers of x64. V8 can join each pair of vectors into one of 256 bits, but only if the pairs are stored
 * back to back, at constant offsets from one address and with no branch between them.
 */
function panelProduct(
  target: usize,
  source: usize,
  panel: usize,
  inputs: usize,
  span: usize,
  stride: usize,
  width: i32,
  accumulate: bool,
): void {
  for (let column: usize = 0; column < span; column += stride) {
    let a0 = v128.load32_splat(panel),
      a1 = a0;
    let b0 = v128.load32_splat(panel, 4),
      b1 = b0;
    let c0 = v128.load32_splat(panel, 8),
      c1 = c0;
    let d0 = v128.load32_splat(panel, 12),
      d1 = d0;
    let row = source + column;
    let weights = panel;
    const end = row + inputs * ROW;
    do {
      const low = v128.load(row);
      const high = v128.load(row, VECTOR);
      const first = v128.load32_splat(weights, 16);
      a0 = addProduct(a0, low, first);
      a1 = addProduct(a1, high, first);
      if (width > 1) {
        const weight = v128.load32_splat(weights, 20);
        b0 = addProduct(b0, low, weight);
        b1 = addProduct(b1, high, weight);
      }
      if (width > 2) {
        const weight = v128.load32_splat(weights, 24);
        c0 = addProduct(c0, low, weight);
        c1 = addProduct(c1, high, weight);
      }
      if (width > 3) {
        const weight = v128.load32_splat(weights, 28);
        d0 = addProduct(d0, low, weight);
        d1 = addProduct(d1, high, weight);
      }
      weights += VECTOR;
      row += ROW;
    } while (row != end);
    const result = target + column;
    if (accumulate) {
      a0 = f32x4.add(a0, v128.load(result, 0));
      a1 = f32x4.add(a1, v128.load(result, VECTOR));
    }
    v128.store(result, a0, 0);
    v128.store(result, a1, VECTOR);
    if (width == 1) continue;
    if (accumulate) {
      b0 = f32x4.add(b0, v128.load(result, ROW));
      b1 = f32x4.add(b1, v128.load(result, ROW + VECTOR));
    }
    v128.store(result, b0, ROW);
    v128.store(result, b1, ROW + VECTOR);
    if (width == 2) continue;
    if (accumulate) {
      c0 = f32x4.add(c0, v128.load(result, 2 * ROW));
      c1 = f32x4.add(c1, v128.load(result, 2 * ROW + VECTOR));
    }
    v128.store(result, c0, 2 * ROW);
    v128.store(result, c1, 2 * ROW + VECTOR);
    if (width == 3) continue;
    if (accumulate) {
      d0 = f32x4.add(d0, v128.load(result, 3 * ROW));
      d1 = f32x4.add(d1, v128.load(result, 3 * ROW + VECTOR));
    }
    v128.store(result, d0, 3 * ROW);
    v128.store(result, d1, 3 * ROW + VECTOR);
  }
}

// As functions of their own, these two keep their constants. Inlined side by side, they would be merged into one loop.
function setPanel(target: usize, source: usize, panel: usize, inputs: usize, span: usize, stride: usize): void {
  inline.always(panelProduct(target, source, panel, inputs, span, stride, 4, false));
}

function addPanel(target: usize, source: usize, panel: usize, inputs: usize, span: usize, stride: usize): void {
  inline.always(panelProduct(target, source, panel, inputs, span, stride, 4, true));
}

/** Sets, or adds to, `outputs` rows of each column: the packed matrix times its `inputs` rows. */
export function product(
  target: usize,
  source: usize,
  panel: usize,
  inputs: usize,
  outputs: usize,
  columns: usize,
  stride: usize,
  accumulate: bool,
): void {
  const span = columns * stride;
  for (; outputs >= 4; outputs -= 4, target += 4 * ROW, panel += (inputs + 1) * VECTOR) {
    if (accumulate) addPanel(target, source, panel, inputs, span, stride);
    else setPanel(target, source, panel, inputs, span, stride);
  }
  if (outputs == 3) inline.always(panelProduct(target, source, panel, inputs, span, stride, 3, accumulate));
  if (outputs == 2) inline.always(panelProduct(target, source, panel, inputs, span, stride, 2, accumulate));
  if (outputs == 1) inline.always(panelProduct(target, source, panel, inputs, span, stride, 1, accumulate));
}
