import { ROW, VECTOR } from './sheet';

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

function addProduct(sum: v128, a: v128, b: v128): v128 {
  return f32x4.add(sum, f32x4.mul(a, b));
}

function storeRow(row: usize, low: v128, high: v128, accumulate: bool): void {
  v128.store(row, accumulate ? f32x4.add(low, v128.load(row)) : low);
  v128.store(row, accumulate ? f32x4.add(high, v128.load(row, VECTOR)) : high, VECTOR);
}

/** Sets, or adds to, `outputs` rows of each column: the packed matrix times its `inputs` rows. */
export function product(
  target: usize,
  source: usize,
  panels: usize,
  inputs: usize,
  outputs: usize,
  columns: usize,
  stride: usize,
  accumulate: bool,
): void {
  for (let output: usize = 0; output < outputs; output += 4, panels += (inputs + 1) * VECTOR) {
    const left = outputs - output;
    for (let column: usize = 0; column < columns * stride; column += stride) {
      // Four outputs by two vectors: as many sums as stay in the sixteen registers of x64.
      let a0 = v128.load32_splat(panels),
        a1 = a0;
      let b0 = v128.load32_splat(panels, 4),
        b1 = b0;
      let c0 = v128.load32_splat(panels, 8),
        c1 = c0;
      let d0 = v128.load32_splat(panels, 12),
        d1 = d0;
      let row = source + column;
      let weights = panels;
      const end = row + inputs * ROW;
      do {
        const low = v128.load(row);
        const high = v128.load(row, VECTOR);
        let weight = v128.load32_splat(weights, 16);
        a0 = addProduct(a0, low, weight);
        a1 = addProduct(a1, high, weight);
        weight = v128.load32_splat(weights, 20);
        b0 = addProduct(b0, low, weight);
        b1 = addProduct(b1, high, weight);
        weight = v128.load32_splat(weights, 24);
        c0 = addProduct(c0, low, weight);
        c1 = addProduct(c1, high, weight);
        weight = v128.load32_splat(weights, 28);
        d0 = addProduct(d0, low, weight);
        d1 = addProduct(d1, high, weight);
        weights += VECTOR;
        row += ROW;
      } while (row != end);
      const result = target + column + output * ROW;
      storeRow(result, a0, a1, accumulate);
      if (left > 1) storeRow(result + ROW, b0, b1, accumulate);
      if (left > 2) storeRow(result + 2 * ROW, c0, c1, accumulate);
      if (left > 3) storeRow(result + 3 * ROW, d0, d1, accumulate);
    }
  }
}

/** Adds the sums of the four vectors' lanes to four consecutive numbers, as far as `mask` allows. */
function addLaneSums(target: usize, a: v128, b: v128, c: v128, d: v128, mask: v128): void {
  const ab = f32x4.add(v128.shuffle<f32>(a, b, 0, 4, 1, 5), v128.shuffle<f32>(a, b, 2, 6, 3, 7));
  const cd = f32x4.add(v128.shuffle<f32>(c, d, 0, 4, 1, 5), v128.shuffle<f32>(c, d, 2, 6, 3, 7));
  const sums = f32x4.add(v128.shuffle<f64>(ab, cd, 0, 2), v128.shuffle<f64>(ab, cd, 1, 3));
  v128.store(target, f32x4.add(v128.load(target), v128.and(sums, mask)));
}

/** Adds to the gradient of a layer's matrix, biases included, from the rows of its inputs and of its outputs' slopes. */
export function weightGradient(
  matrix: usize,
  source: usize,
  slopes: usize,
  inputs: usize,
  outputs: usize,
  columns: usize,
  stride: usize,
): void {
  const zero = f32x4.splat(0);
  // Blocks that overhang the matrix read the rows that follow, and their sums are dropped.
  for (let output: usize = 0; output < outputs; output += 4, slopes += 4 * ROW, matrix += VECTOR) {
    const mask = i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(<i32>(outputs - output)));
    const end = slopes + columns * stride;
    for (let input: usize = 0; input < inputs; input += 2) {
      let a0 = zero,
        b0 = zero,
        c0 = zero,
        d0 = zero;
      let a1 = zero,
        b1 = zero,
        c1 = zero,
        d1 = zero;
      for (let half: usize = 0; half < ROW; half += VECTOR) {
        let row = source + input * ROW + half;
        let at = slopes + half;
        do {
          const first = v128.load(row);
          const second = v128.load(row, ROW);
          let slope = v128.load(at);
          a0 = addProduct(a0, first, slope);
          a1 = addProduct(a1, second, slope);
          slope = v128.load(at, ROW);
          b0 = addProduct(b0, first, slope);
          b1 = addProduct(b1, second, slope);
          slope = v128.load(at, 2 * ROW);
          c0 = addProduct(c0, first, slope);
          c1 = addProduct(c1, second, slope);
          slope = v128.load(at, 3 * ROW);
          d0 = addProduct(d0, first, slope);
          d1 = addProduct(d1, second, slope);
          row += stride;
          at += stride;
        } while (at < end);
      }
      addLaneSums(matrix + 4 * input * outputs, a0, b0, c0, d0, mask);
      if (input + 1 < inputs) addLaneSums(matrix + 4 * (input + 1) * outputs, a1, b1, c1, d1, mask);
    }
    let a = zero,
      b = zero,
      c = zero,
      d = zero;
    for (let at = slopes; at < end; at += stride) {
      a = f32x4.add(a, foldRow(at));
      b = f32x4.add(b, foldRow(at + ROW));
      c = f32x4.add(c, foldRow(at + 2 * ROW));
      d = f32x4.add(d, foldRow(at + 3 * ROW));
    }
    addLaneSums(matrix + 4 * inputs * outputs, a, b, c, d, mask);
  }
}

function foldRow(row: usize): v128 {
  return f32x4.add(v128.load(row), v128.load(row, VECTOR));
}
