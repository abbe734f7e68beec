// Activations live on a sheet. A row is one unit's values for a tile of eight samples, as two vectors. A column stacks
// the rows of all units, and columns are `stride` bytes apart: tile after tile, and for an LSTM step after step.
// With samples in the lanes, a layer may have any width, and no sample's arithmetic depends on its neighbours.

export const LANES: usize = 8;
export const ROW: usize = 32;
export const VECTOR: usize = 16;

export function tileCount(samples: usize): usize {
  return (samples + LANES - 1) / LANES;
}

/** The address of one sample's value, given that of its row in the first column. */
export function sampleAddress(row: usize, stride: usize, sample: usize): usize {
  return row + (sample / LANES) * stride + (sample % LANES) * 4;
}

export function laneSum(values: v128): f32 {
  const pairs = f32x4.add(values, v128.shuffle<f32>(values, values, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

export function clear(start: usize, rows: usize, columns: usize, stride: usize): void {
  const zero = f32x4.splat(0);
  for (let column = start; column < start + columns * stride; column += stride) {
    for (let row = column; row < column + rows * ROW; row += ROW) {
      v128.store(row, zero);
      v128.store(row, zero, VECTOR);
    }
  }
}

/** The byte offset of a sample's first row of features. Lanes past the last sample repeat it. */
function windowOffset(rows: usize, order: usize, sample: usize, count: usize, rowBytes: usize): usize {
  return rowBytes * load<u32>(rows + 4 * load<u32>(order + 4 * min(sample, count - 1)));
}

/** Stores the first lanes of the four vectors at `row`, their second lanes `step` bytes later, and so on. */
export function storeTransposed(row: usize, step: usize, a: v128, b: v128, c: v128, d: v128): void {
  const lowAb = v128.shuffle<f32>(a, b, 0, 4, 1, 5);
  const lowCd = v128.shuffle<f32>(c, d, 0, 4, 1, 5);
  const highAb = v128.shuffle<f32>(a, b, 2, 6, 3, 7);
  const highCd = v128.shuffle<f32>(c, d, 2, 6, 3, 7);
  v128.store(row, v128.shuffle<f64>(lowAb, lowCd, 0, 2));
  v128.store(row + step, v128.shuffle<f64>(lowAb, lowCd, 1, 3));
  v128.store(row + 2 * step, v128.shuffle<f64>(highAb, highCd, 0, 2));
  v128.store(row + 3 * step, v128.shuffle<f64>(highAb, highCd, 1, 3));
}

/** Lays out the windows of the `count` samples listed at `order`. `rows` holds each sample's first row. */
export function gather(
  target: usize,
  stride: usize,
  features: usize,
  inputs: usize,
  steps: usize,
  rows: usize,
  order: usize,
  count: usize,
): void {
  const tiles = tileCount(count);
  for (let sample: usize = 0; sample < tiles * LANES; sample += 4) {
    const a = windowOffset(rows, order, sample, count, 4 * inputs);
    const b = windowOffset(rows, order, sample + 1, count, 4 * inputs);
    const c = windowOffset(rows, order, sample + 2, count, 4 * inputs);
    const d = windowOffset(rows, order, sample + 3, count, 4 * inputs);
    let source = features;
    let column = sampleAddress(target, stride, sample);
    for (let step: usize = 0; step < steps; step++, column += tiles * stride) {
      const end = column + inputs * ROW;
      let row = column;
      for (; row + 4 * ROW <= end; row += 4 * ROW, source += VECTOR) {
        const first = v128.load(source + a);
        const second = v128.load(source + b);
        inline.always(storeTransposed(row, ROW, first, second, v128.load(source + c), v128.load(source + d)));
      }
      for (; row < end; row += ROW, source += 4) {
        const low = v128.load32_lane(source + b, v128.load32_zero(source + a), 1);
        v128.store(row, v128.load32_lane(source + d, v128.load32_lane(source + c, low, 2), 3));
      }
    }
  }
}

/** Copies the values of the samples listed at `order`, times `scale`, and fills the last tile with zeros. */
export function gatherValues(target: usize, values: usize, order: usize, count: usize, scale: f32): void {
  for (let at: usize = 0; at < 4 * count; at += 4) {
    store<f32>(target + at, scale * load<f32>(values + 4 * load<u32>(order + at)));
  }
  v128.store(target + 4 * count, f32x4.splat(0));
  v128.store(target + 4 * count, f32x4.splat(0), VECTOR);
}

export function addProduct(sum: v128, a: v128, b: v128): v128 {
  return f32x4.add(sum, f32x4.mul(a, b));
}
