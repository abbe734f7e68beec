import { addProduct, ROW, VECTOR } from './sheet';

// A weight's gradient is the dot product of two rows over all columns. Four rows are taken at a time, since their sums
// make one vector of the gradient. Where fewer are left, the rows that follow are read, and their sums are dropped.

/** Adds the sums of the four vectors' lanes to at most `count` consecutive numbers. */
function addLaneSums(target: usize, a: v128, b: v128, c: v128, d: v128, count: usize): void {
  const ab = f32x4.add(v128.shuffle<f32>(a, b, 0, 4, 1, 5), v128.shuffle<f32>(a, b, 2, 6, 3, 7));
  const cd = f32x4.add(v128.shuffle<f32>(c, d, 0, 4, 1, 5), v128.shuffle<f32>(c, d, 2, 6, 3, 7));
  const sums = f32x4.add(v128.shuffle<f64>(ab, cd, 0, 2), v128.shuffle<f64>(ab, cd, 1, 3));
  const mask = i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(<i32>count));
  v128.store(target, f32x4.add(v128.load(target), v128.and(sums, mask)));
}

/** Four rows at `quad` with the row at `row`, and if `paired` with the next, whose sums go `toNext` bytes later. */
function addDots(
  target: usize,
  toNext: usize,
  count: usize,
  row: usize,
  quad: usize,
  span: usize,
  stride: usize,
  paired: bool,
): void {
  const zero = f32x4.splat(0);
  let a0 = zero,
    b0 = zero,
    c0 = zero,
    d0 = zero;
  let a1 = zero,
    b1 = zero,
    c1 = zero,
    d1 = zero;
  const end = quad + span;
  for (let half: usize = 0; half < ROW; half += VECTOR) {
    let from = row + half;
    let at = quad + half;
    do {
      const first = v128.load(from);
      const a = v128.load(at),
        b = v128.load(at, ROW),
        c = v128.load(at, 2 * ROW),
        d = v128.load(at, 3 * ROW);
      a0 = addProduct(a0, first, a);
      b0 = addProduct(b0, first, b);
      c0 = addProduct(c0, first, c);
      d0 = addProduct(d0, first, d);
      if (paired) {
        const second = v128.load(from, ROW);
        a1 = addProduct(a1, second, a);
        b1 = addProduct(b1, second, b);
        c1 = addProduct(c1, second, c);
        d1 = addProduct(d1, second, d);
      }
      from += stride;
      at += stride;
    } while (at < end);
  }
  inline.always(addLaneSums(target, a0, b0, c0, d0, count));
  if (paired) inline.always(addLaneSums(target + toNext, a1, b1, c1, d1, count));
}

function addRow(sum: v128, row: usize): v128 {
  return f32x4.add(sum, f32x4.add(v128.load(row), v128.load(row, VECTOR)));
}

function addRowSums(target: usize, count: usize, quad: usize, span: usize, stride: usize): void {
  const zero = f32x4.splat(0);
  let a = zero,
    b = zero,
    c = zero,
    d = zero;
  for (let at = quad; at < quad + span; at += stride) {
    a = addRow(a, at);
    b = addRow(b, at + ROW);
    c = addRow(c, at + 2 * ROW);
    d = addRow(d, at + 3 * ROW);
  }
  inline.always(addLaneSums(target, a, b, c, d, count));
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
  const span = columns * stride;
  const toNext = outputs * 4;
  for (let output: usize = 0; output < outputs; output += 4) {
    const quad = slopes + output * ROW;
    const left = outputs - output;
    const top = matrix + 4 * output;
    addRowSums(top + inputs * toNext, left, quad, span, stride);
    if (outputs == 1) break;
    let input: usize = 0;
    for (; input + 1 < inputs; input += 2) {
      inline.always(addDots(top + input * toNext, toNext, left, source + input * ROW, quad, span, stride, true));
    }
    if (input < inputs)
      inline.always(addDots(top + input * toNext, 0, left, source + input * ROW, quad, span, stride, false));
  }
  if (outputs > 1) return;
  // With one output, the consecutive weights are those of consecutive inputs.
  for (let input: usize = 0; input < inputs; input += 4) {
    inline.always(addDots(matrix + 4 * input, 0, inputs - input, slopes, source + input * ROW, span, stride, false));
  }
}
