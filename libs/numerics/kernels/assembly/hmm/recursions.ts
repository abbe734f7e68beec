// The recursions see only a matrix of likelihoods (rows x width). Each is written once, and inlined with a `narrow` of
// 2 or 4 where that is the width, so that its vector stays in registers, or of 0 for any width.
import { multiply, wholeBlocks } from './multiply';
import { at, exp, sumLanes } from './simd';
import { stepDense, stepPair, stepPathsBackward, stepPathsForward } from './steps';

/** Rescaling only below this keeps a division out of the chain of dependent operations. */
const RESCALE_BELOW = 1e-30;

/** Turns log-likelihoods into likelihoods relative to each row's largest, kept in `shifts`. Returns their sum. */
export function exponentiate(likelihoods: usize, shifts: usize, rows: i32, width: i32): f64 {
  const total =
    width == 2
      ? inline.always(subtractLargest(likelihoods, shifts, rows, 2))
      : width == 4
        ? inline.always(subtractLargest(likelihoods, shifts, rows, 4))
        : inline.always(subtractLargest(likelihoods, shifts, rows, width));
  for (const end = at(likelihoods, rows * width); likelihoods < end; likelihoods += 16) {
    v128.store(likelihoods, inline.always(exp(v128.load(likelihoods))));
  }
  return total;
}

function subtractLargest(likelihoods: usize, shifts: usize, rows: i32, width: i32): f64 {
  let total = 0.0;
  for (let row = 0; row < rows; row++) {
    const line = at(likelihoods, row * width);
    let largest = v128.load(line);
    for (let state = 2; state < width; state += 2) largest = f64x2.pmax(largest, v128.load(at(line, state)));
    largest = f64x2.pmax(largest, v128.shuffle<f64>(largest, largest, 1, 0));
    v128.store(line, f64x2.sub(v128.load(line), largest));
    for (let state = 2; state < width; state += 2) {
      v128.store(at(line, state), f64x2.sub(v128.load(at(line, state)), largest));
    }
    const shift = f64x2.extract_lane(largest, 0);
    store<f64>(at(shifts, row), shift);
    total += shift;
  }
  return total;
}

/**
 * alpha[t] = scales[t] (alpha[t - 1] transitions) * likelihoods[t], where the first row of `alpha` comes in as the
 * initial distribution, and one spare row follows the last. Returns the log-likelihood, less the shifts.
 */
export function forward(
  likelihoods: usize,
  alpha: usize,
  scales: usize,
  transitions: usize,
  rows: i32,
  states: i32,
  histories: i32,
  width: i32,
): f64 {
  if (histories == 1 && width == 2)
    return inline.always(forwardAt(2, likelihoods, alpha, scales, transitions, rows, states, 1, 2));
  if (histories == 1 && width == 4)
    return inline.always(forwardAt(4, likelihoods, alpha, scales, transitions, rows, states, 1, 4));
  return inline.always(forwardAt(0, likelihoods, alpha, scales, transitions, rows, states, histories, width));
}

function forwardAt(
  narrow: i32,
  likelihoods: usize,
  alpha: usize,
  scales: usize,
  transitions: usize,
  rows: i32,
  states: i32,
  histories: i32,
  width: i32,
): f64 {
  let logScale = 0.0;
  let total = 1.0;
  let low = v128.load(alpha);
  let high = v128.load(alpha, 16);
  for (let row = 0; row < rows; row++) {
    const line = at(alpha, row * width);
    const evidence = at(likelihoods, row * width);
    if (narrow) {
      v128.store(line, (low = f64x2.mul(low, v128.load(evidence))));
      if (narrow == 4) v128.store(line, (high = f64x2.mul(high, v128.load(evidence, 16))), 16);
      total = sumLanes(narrow == 4 ? f64x2.add(low, high) : low);
    } else total = inline.always(multiplyInto(line, evidence, width));

    store<f64>(at(scales, row), 1);
    if (total < RESCALE_BELOW) {
      store<f64>(at(scales, row), 1 / total);
      inline.always(rescale(line, 1 / total, width));
      logScale += Math.log(total);
      total = 1;
      low = v128.load(line);
      high = v128.load(line, 16);
    }

    if (narrow) {
      const next = inline.always(stepPair(low, high, transitions, narrow));
      if (narrow == 4) high = inline.always(stepPair(low, high, transitions + 16, narrow));
      low = next;
    } else if (histories == 1) inline.always(stepDense(line, transitions, at(line, width), states, width));
    else stepPathsForward(line, transitions, at(line, width), states, histories, width);
  }
  return logScale + Math.log(total);
}

/**
 * After `forward`: turns `alpha` into the smoothed probabilities, and adds to `counts` (states + 3 x width) the expected
 * transitions, each divided by its probability. Uses up `likelihoods`, which has a row of zeros after its last.
 * `betas` is room for `blockRows` rows.
 */
export function backward(
  likelihoods: usize,
  alpha: usize,
  scales: usize,
  transposed: usize,
  counts: usize,
  betas: usize,
  blockRows: i32,
  rows: i32,
  states: i32,
  histories: i32,
  width: i32,
): void {
  let total = 0.0;
  for (let state = 0; state < width; state++) total += load<f64>(at(alpha, (rows - 1) * width + state));
  for (let end = rows; end > 0; end -= blockRows) {
    const first = max(0, end - blockRows);
    const size = end - first;
    const evidence = at(likelihoods, first * width);
    const block = at(alpha, first * width);
    const scale = at(scales, first);
    const last = end == rows ? 1 / total : 0;
    if (histories > 1)
      inline.always(
        backwardAt(0, evidence, block, scale, transposed, counts, betas, last, size, states, histories, width),
      );
    else {
      if (width == 2)
        inline.always(backwardAt(2, evidence, block, scale, transposed, counts, betas, last, size, states, 1, 2));
      else if (width == 4)
        inline.always(backwardAt(4, evidence, block, scale, transposed, counts, betas, last, size, states, 1, 4));
      else
        inline.always(backwardAt(0, evidence, block, scale, transposed, counts, betas, last, size, states, 1, width));
      inline.always(multiply(counts, block, 8, width << 3, at(evidence, width), wholeBlocks(states), size, width));
    }
    inline.always(multiplyInto(block, betas, size * width));
  }
}

/** Fills a block's betas, and multiplies its likelihoods by them. `last` is the final row's beta, or 0 in earlier blocks. */
function backwardAt(
  narrow: i32,
  likelihoods: usize,
  alpha: usize,
  scales: usize,
  transposed: usize,
  counts: usize,
  betas: usize,
  last: f64,
  rows: i32,
  states: i32,
  histories: i32,
  width: i32,
): void {
  let row = rows - 1;
  if (last != 0) {
    for (let state = 0; state < width; state++) store<f64>(at(betas, row * width + state), last);
    inline.always(rescale(at(likelihoods, row * width), last * load<f64>(at(scales, row)), width));
    row--;
  }
  let low = v128.load(at(likelihoods, (row + 1) * width));
  let high = v128.load(at(likelihoods, (row + 1) * width), 16);
  for (; row >= 0; row--) {
    const beta = at(betas, row * width);
    const evidence = at(likelihoods, row * width);
    const scale = v128.load64_splat(at(scales, row));
    if (narrow) {
      const next = inline.always(stepPair(low, high, transposed, narrow));
      if (narrow == 4) {
        v128.store(beta, (high = inline.always(stepPair(low, high, transposed + 16, narrow))), 16);
        v128.store(evidence, (high = f64x2.mul(high, f64x2.mul(scale, v128.load(evidence, 16)))), 16);
      }
      v128.store(beta, next);
      v128.store(evidence, (low = f64x2.mul(next, f64x2.mul(scale, v128.load(evidence)))));
      continue;
    }
    const ahead = at(evidence, width);
    if (histories == 1) inline.always(stepDense(ahead, transposed, beta, states, width));
    else stepPathsBackward(ahead, transposed, beta, at(alpha, row * width), counts, states, histories, width);
    for (let state = 0; state < width; state += 2) {
      const cell = at(evidence, state);
      v128.store(cell, f64x2.mul(v128.load(at(beta, state)), f64x2.mul(scale, v128.load(cell))));
    }
  }
}

/** target *= factors, for an even count. Returns the sum of the products. */
function multiplyInto(target: usize, factors: usize, count: i32): f64 {
  let sum = f64x2.splat(0);
  for (let index = 0; index < count; index += 2) {
    const product = f64x2.mul(v128.load(at(target, index)), v128.load(at(factors, index)));
    v128.store(at(target, index), product);
    sum = f64x2.add(sum, product);
  }
  return sumLanes(sum);
}

function rescale(line: usize, factor: f64, width: i32): void {
  for (let state = 0; state < width; state++) store<f64>(at(line, state), load<f64>(at(line, state)) * factor);
}
