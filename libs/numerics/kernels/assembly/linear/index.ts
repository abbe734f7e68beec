// A design is `width` columns of f64, each `stride` bytes long. Zeros pad the rows to an even number, and the columns
// to a multiple of three. A matrix of products is row-major, `width` by `width`, and only its lower triangle is whole.
import { addProduct, at, exp, sumLanes } from '../hmm/simd';

/** Rows are taken in tiles of this many bytes, so that a tile of every column stays in the processor's cache. */
const TILE: usize = 2048;
const RESIDUALS = memory.data(2048, 16);
const VARIANCES = memory.data(2048, 16);

export function firstFreeAddress(): usize {
  return __heap_base;
}

/** Takes a column's mean from its `rows` values, and gives that mean. A constant column becomes exactly zero. */
export function centre(column: usize, rows: i32): f64 {
  const first = load<f64>(column);
  const origin = f64x2.splat(first);
  const end = at(column, rows + 1 - ((rows + 1) & 1));
  // The padding counts as the first value while the sum is taken from that.
  if (rows & 1) store<f64>(at(column, rows), first);
  let sum = f64x2.splat(0);
  for (let pair = column; pair < end; pair += 16) sum = f64x2.add(sum, f64x2.sub(v128.load(pair), origin));
  const mean = first + sumLanes(sum) / rows;
  const shift = f64x2.splat(mean);
  for (let pair = column; pair < end; pair += 16) v128.store(pair, f64x2.sub(v128.load(pair), shift));
  if (rows & 1) store<f64>(at(column, rows), 0);
  return mean;
}

function addLanes(address: usize, pair: v128): void {
  store<f64>(address, load<f64>(address) + sumLanes(pair));
}

/** Adds the products of three left columns with three right ones, over one tile. */
function addBlock(
  out: usize,
  line: usize,
  left: usize,
  leftStride: usize,
  right: usize,
  rightStride: usize,
  bytes: usize,
): void {
  const zero = f64x2.splat(0);
  let s00 = zero,
    s01 = zero,
    s02 = zero,
    s10 = zero,
    s11 = zero,
    s12 = zero,
    s20 = zero,
    s21 = zero,
    s22 = zero;
  for (const end = left + bytes; left < end; left += 16, right += 16) {
    const a0 = v128.load(left);
    const a1 = v128.load(left + leftStride);
    const a2 = v128.load(left + 2 * leftStride);
    let b = v128.load(right);
    s00 = addProduct(s00, a0, b);
    s10 = addProduct(s10, a1, b);
    s20 = addProduct(s20, a2, b);
    b = v128.load(right + rightStride);
    s01 = addProduct(s01, a0, b);
    s11 = addProduct(s11, a1, b);
    s21 = addProduct(s21, a2, b);
    b = v128.load(right + 2 * rightStride);
    s02 = addProduct(s02, a0, b);
    s12 = addProduct(s12, a1, b);
    s22 = addProduct(s22, a2, b);
  }
  addLanes(out, s00);
  addLanes(out + 8, s01);
  addLanes(out + 16, s02);
  addLanes(out + line, s10);
  addLanes(out + line + 8, s11);
  addLanes(out + line + 16, s12);
  addLanes(out + 2 * line, s20);
  addLanes(out + 2 * line + 8, s21);
  addLanes(out + 2 * line + 16, s22);
}

function addTile(
  out: usize,
  left: usize,
  leftStride: usize,
  right: usize,
  stride: usize,
  width: i32,
  bytes: usize,
): void {
  for (let row = 0; row < width; row += 3)
    for (let column = 0; column <= row; column += 3)
      addBlock(
        at(out, row * width + column),
        (width as usize) << 3,
        left + leftStride * row,
        leftStride,
        right + stride * column,
        stride,
        bytes,
      );
}

/** Writes the products of every two columns. */
export function crossProducts(out: usize, design: usize, stride: usize, width: i32): void {
  memory.fill(out, 0, (width * width) << 3);
  for (let offset: usize = 0; offset < stride; offset += TILE)
    addTile(out, design + offset, stride, design + offset, stride, width, min(TILE, stride - offset));
}

/** Writes one tile's residuals and variances, and gives the sum of its log losses. */
function scoreTile(design: usize, stride: usize, width: i32, outcomes: usize, weights: usize, bytes: usize): f64 {
  const zero = f64x2.splat(0);
  const one = f64x2.splat(1);
  memory.fill(RESIDUALS, 0, bytes);
  for (let column = 0; column < width; column += 3) {
    const values = design + stride * column;
    const w0 = v128.load64_splat(at(weights, column));
    const w1 = v128.load64_splat(at(weights, column + 1));
    const w2 = v128.load64_splat(at(weights, column + 2));
    for (let pair: usize = 0; pair < bytes; pair += 16) {
      const sum = addProduct(v128.load(RESIDUALS + pair), w0, v128.load(values + pair));
      const more = addProduct(
        f64x2.mul(w1, v128.load(values + stride + pair)),
        w2,
        v128.load(values + 2 * stride + pair),
      );
      v128.store(RESIDUALS + pair, f64x2.add(sum, more));
    }
  }
  // A row's loss is max(z, 0) - y z + log(1 + exp(-|z|)). One logarithm of a product serves the whole tile.
  let linear = zero;
  let product = one;
  for (let pair: usize = 0; pair < bytes; pair += 16) {
    const logOdds = v128.load(RESIDUALS + pair);
    const outcome = v128.load(outcomes + pair);
    const odds = inline.always(exp(f64x2.neg(f64x2.abs(logOdds))));
    const total = f64x2.add(one, odds);
    const likely = f64x2.div(one, total);
    const unlikely = f64x2.mul(odds, likely);
    v128.store(RESIDUALS + pair, f64x2.sub(outcome, v128.bitselect(likely, unlikely, f64x2.ge(logOdds, zero))));
    v128.store(VARIANCES + pair, f64x2.mul(likely, unlikely));
    linear = f64x2.add(linear, f64x2.sub(f64x2.pmax(logOdds, zero), f64x2.mul(outcome, logOdds)));
    product = f64x2.mul(product, total);
  }
  return sumLanes(linear) + Math.log(f64x2.extract_lane(product, 0) * f64x2.extract_lane(product, 1));
}

/**
 * Gives a logit's summed log loss at the weights, a padding row's log 2 included. It writes the loss's downhill gradient
 * to `descent`, and its second derivatives to `hessian`. `scratch` needs 2,048 bytes for each column.
 */
export function logitLoss(
  hessian: usize,
  descent: usize,
  design: usize,
  stride: usize,
  width: i32,
  outcomes: usize,
  weights: usize,
  scratch: usize,
): f64 {
  memory.fill(hessian, 0, (width * width) << 3);
  memory.fill(descent, 0, width << 3);
  let loss: f64 = 0;
  for (let offset: usize = 0; offset < stride; offset += TILE) {
    const bytes = min(TILE, stride - offset);
    loss += scoreTile(design + offset, stride, width, outcomes + offset, weights, bytes);
    for (let column = 0; column < width; column++) {
      const values = design + offset + stride * column;
      const weighted = scratch + TILE * column;
      let sum = f64x2.splat(0);
      for (let pair: usize = 0; pair < bytes; pair += 16) {
        const value = v128.load(values + pair);
        sum = addProduct(sum, value, v128.load(RESIDUALS + pair));
        v128.store(weighted + pair, f64x2.mul(value, v128.load(VARIANCES + pair)));
      }
      addLanes(at(descent, column), sum);
    }
    addTile(hessian, scratch, TILE, design + offset, stride, width, bytes);
  }
  return loss;
}
