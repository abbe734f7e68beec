// One step of the chain. A chain with memory walks on paths (state now, ..., state p rows ago), numbered with the
// newest state as the leading digit. `histories` is states^p, so it is 1 for a plain chain.
import { addProduct, at } from './simd';

/** out = vector matrix, for a matrix of states x width. */
export function stepDense(vector: usize, matrix: usize, out: usize, states: i32, width: i32): void {
  const zero = f64x2.splat(0);
  const end = at(vector, states);
  let column = 0;
  for (; column + 8 <= width; column += 8) {
    let sum0 = zero;
    let sum1 = zero;
    let sum2 = zero;
    let sum3 = zero;
    for (let from = vector, line = at(matrix, column); from < end; from += 8, line = at(line, width)) {
      const factor = v128.load64_splat(from);
      sum0 = addProduct(sum0, factor, v128.load(line));
      sum1 = addProduct(sum1, factor, v128.load(line, 16));
      sum2 = addProduct(sum2, factor, v128.load(line, 32));
      sum3 = addProduct(sum3, factor, v128.load(line, 48));
    }
    const to = at(out, column);
    v128.store(to, sum0);
    v128.store(to, sum1, 16);
    v128.store(to, sum2, 32);
    v128.store(to, sum3, 48);
  }
  for (; column < width; column += 2) {
    let sum = zero;
    for (let from = vector, line = at(matrix, column); from < end; from += 8, line = at(line, width)) {
      sum = addProduct(sum, v128.load64_splat(from), v128.load(line));
    }
    v128.store(at(out, column), sum);
  }
}

/** The two columns from `matrix` of the same product, unrolled for a width of 2 or 4. */
export function stepPair(low: v128, high: v128, matrix: usize, width: i32): v128 {
  const sum = twoTerms(low, matrix, width);
  return width == 2 ? sum : f64x2.add(sum, twoTerms(high, at(matrix, 2 * width), width));
}

function twoTerms(pair: v128, matrix: usize, width: i32): v128 {
  const first = f64x2.mul(v128.shuffle<f64>(pair, pair, 0, 0), v128.load(matrix));
  return addProduct(first, v128.shuffle<f64>(pair, pair, 1, 1), v128.load(at(matrix, width)));
}

export function stepPathsForward(
  paths: usize,
  transitions: usize,
  out: usize,
  states: i32,
  histories: i32,
  width: i32,
): void {
  for (let from = 0, kept = 0; from < states; from++) {
    for (const end = kept + histories / states; kept < end; kept++) {
      let mass = 0.0;
      for (let oldest = 0; oldest < states; oldest++) mass += load<f64>(at(paths, kept * states + oldest));
      for (let to = 0; to < states; to++) {
        store<f64>(at(out, to * histories + kept), mass * load<f64>(at(transitions, from * width + to)));
      }
    }
  }
}

/** Also adds this step to `counts`, for which it needs the forward probabilities of the row it steps back to. */
export function stepPathsBackward(
  ahead: usize,
  transposed: usize,
  out: usize,
  alpha: usize,
  counts: usize,
  states: i32,
  histories: i32,
  width: i32,
): void {
  for (let from = 0, kept = 0; from < states; from++) {
    for (const end = kept + histories / states; kept < end; kept++) {
      let mass = 0.0;
      for (let oldest = 0; oldest < states; oldest++) mass += load<f64>(at(alpha, kept * states + oldest));
      let sum = 0.0;
      for (let to = 0; to < states; to++) {
        const weight = load<f64>(at(ahead, to * histories + kept));
        const count = at(counts, from * width + to);
        store<f64>(count, load<f64>(count) + mass * weight);
        sum += weight * load<f64>(at(transposed, to * width + from));
      }
      for (let oldest = 0; oldest < states; oldest++) store<f64>(at(out, kept * states + oldest), sum);
    }
  }
}
