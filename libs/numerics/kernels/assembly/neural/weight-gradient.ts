import { product } from './products';
import { addProduct, LANES, ROW, storeTransposed, VECTOR } from './sheet';

// A weight's gradient is the dot product of two rows over all columns. Four rows are taken at a time, since their sums
// make one vector of the gradient. Where fewer are left, the rows that follow are read, and their sums are dropped.

/** Adds the first `count` lanes, or all four, to consecutive numbers. */
function addFirst(target: usize, sums: v128, count: usize): void {
  const mask = i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(<i32>count));
  v128.store(target, f32x4.add(v128.load(target), v128.and(sums, mask)));
}

/** Adds the sums of the four vectors' lanes to at most `count` consecutive numbers. */
function addLaneSums(target: usize, a: v128, b: v128, c: v128, d: v128, count: usize): void {
  const ab = f32x4.add(v128.shuffle<f32>(a, b, 0, 4, 1, 5), v128.shuffle<f32>(a, b, 2, 6, 3, 7));
  const cd = f32x4.add(v128.shuffle<f32>(c, d, 0, 4, 1, 5), v128.shuffle<f32>(c, d, 2, 6, 3, 7));
  const sums = f32x4.add(v128.shuffle<f64>(ab, cd, 0, 2), v128.shuffle<f64>(ab, cd, 1, 3));
  inline.always(addFirst(target, sums, count));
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

/**
 * Copies four rows so that one vector holds a sample's four values. The samples of each lane go to a block of their own,
 * `step` bytes apart, in the order in which `addDots` adds them.
 */
function sortByLane(target: usize, step: usize, toNextLane: usize, quad: usize, span: usize, stride: usize): void {
  for (let half: usize = 0; half < ROW; half += VECTOR) {
    for (let at = quad + half; at < quad + span; at += stride, target += step) {
      const a = v128.load(at);
      const b = v128.load(at, ROW);
      inline.always(storeTransposed(target, toNextLane, a, b, v128.load(at, 2 * ROW), v128.load(at, 3 * ROW)));
    }
  }
}

/** Adds up the four lanes' sums, `toNextLane` bytes apart, in the order of `addLaneSums`. */
function laneTotal(at: usize, toNextLane: usize): v128 {
  const even = f32x4.add(v128.load(at), v128.load(at + 2 * toNextLane));
  return f32x4.add(even, f32x4.add(v128.load(at + toNextLane), v128.load(at + 3 * toNextLane)));
}

/** The bytes of scratch memory that `wideWeightGradient` needs. */
export function wideScratchBytes(inputs: usize, columns: usize): usize {
  const quads = (inputs + 3) / 4;
  const samples = columns * 2;
  return (quads * (samples + 1) * VECTOR + (samples + quads * 4) * ROW) * 4;
}

/**
 * Gives the same bits as `weightGradient`, but through `product`, which V8 can run on 256-bit vectors. Each lane's share
 * of the dot products is one product of matrices. Copying the operands into place pays only in a wide layer.
 */
export function wideWeightGradient(
  matrix: usize,
  source: usize,
  slopes: usize,
  inputs: usize,
  outputs: usize,
  columns: usize,
  stride: usize,
  scratch: usize,
): void {
  const span = columns * stride;
  const toNext = outputs * 4;
  const quads = (inputs + 3) / 4;
  // For each lane, the scratch holds the slopes of eight outputs, their sums for every input, and the inputs as panels.
  const samples: usize = 2 * columns;
  const panelBytes = (samples + 1) * VECTOR;
  const sums = scratch + 4 * samples * ROW;
  const panels = sums + 16 * quads * ROW;

  for (let quad: usize = 0; quad < quads; quad++) {
    const panel = panels + quad * panelBytes;
    for (let lane: usize = 0; lane < 4; lane++) v128.store(panel + lane * quads * panelBytes, f32x4.splat(0));
    sortByLane(panel + VECTOR, VECTOR, quads * panelBytes, source + 4 * quad * ROW, span, stride);
  }
  for (let output: usize = 0; output < outputs; output += LANES) {
    for (let half: usize = 0; half < 2; half++) {
      sortByLane(scratch + half * VECTOR, ROW, samples * ROW, slopes + (output + half * 4) * ROW, span, stride);
    }
    for (let lane: usize = 0; lane < 4; lane++) {
      const target = sums + 4 * lane * quads * ROW;
      product(
        target,
        scratch + lane * samples * ROW,
        panels + lane * quads * panelBytes,
        samples,
        4 * quads,
        1,
        1,
        false,
      );
    }
    for (let first = output; first < min(outputs, output + LANES); first += 4) {
      const left = outputs - first;
      let target = matrix + 4 * first;
      let at = sums + 4 * (first - output);
      for (let input: usize = 0; input < inputs; input++, target += toNext, at += ROW) {
        inline.always(addFirst(target, inline.always(laneTotal(at, 4 * quads * ROW)), left));
      }
      addRowSums(target, left, slopes + first * ROW, span, stride);
    }
  }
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
