import { addProduct, addTo, at } from './simd';

/**
 * out (rows x width) += left (rows x depth) right (depth x width). The left matrix has strides in bytes, so that it can
 * be read transposed. Every path adds its terms in the same order: a row's bits do not depend on the rows around it.
 */
export function multiply(
  out: usize,
  left: usize,
  rowStride: usize,
  depthStride: usize,
  right: usize,
  rows: i32,
  depth: i32,
  width: i32,
): void {
  const line = (width as usize) << 3;
  const end = right + line * depth;
  let row = 0;
  for (; row + 4 <= rows; row += 4) {
    const from = left + rowStride * row;
    const to = out + line * row;
    let column = 0;
    for (; column + 4 <= width; column += 4) {
      inline.always(block(true, at(to, column), from, rowStride, depthStride, at(right, column), end, line));
    }
    if (column < width)
      inline.always(block(false, at(to, column), from, rowStride, depthStride, at(right, column), end, line));
  }
  for (; row < rows; row++) {
    for (let column = 0; column < width; column += 2) {
      let sum = f64x2.splat(0);
      for (let a = left + rowStride * row, b = at(right, column); b < end; a += depthStride, b += line) {
        sum = addProduct(sum, v128.load64_splat(a), v128.load(b));
      }
      addTo(at(out + line * row, column), sum);
    }
  }
}

/** Single rows are slow, so a product whose output has spare rows fills them too. */
export function wholeBlocks(rows: i32): i32 {
  return rows == 1 ? 1 : (rows + 3) & ~3;
}

/** Four rows by two columns, or by four when `wide`, held in registers. */
function block(
  wide: bool,
  out: usize,
  left: usize,
  rowStride: usize,
  depthStride: usize,
  right: usize,
  end: usize,
  line: usize,
): void {
  const zero = f64x2.splat(0);
  let low0 = zero;
  let low1 = zero;
  let low2 = zero;
  let low3 = zero;
  let high0 = zero;
  let high1 = zero;
  let high2 = zero;
  let high3 = zero;
  let a = left;
  let b = right;
  do {
    const low = v128.load(b);
    const high = wide ? v128.load(b, 16) : zero;
    let factor = v128.load64_splat(a);
    low0 = addProduct(low0, factor, low);
    if (wide) high0 = addProduct(high0, factor, high);
    factor = v128.load64_splat(a + rowStride);
    low1 = addProduct(low1, factor, low);
    if (wide) high1 = addProduct(high1, factor, high);
    factor = v128.load64_splat(a + rowStride * 2);
    low2 = addProduct(low2, factor, low);
    if (wide) high2 = addProduct(high2, factor, high);
    factor = v128.load64_splat(a + rowStride * 3);
    low3 = addProduct(low3, factor, low);
    if (wide) high3 = addProduct(high3, factor, high);
    a += depthStride;
    b += line;
  } while (b < end);
  addTo(out, low0);
  addTo(out + line, low1);
  addTo(out + line * 2, low2);
  addTo(out + line * 3, low3);
  if (!wide) return;
  addTo(out + 16, high0);
  addTo(out + 16 + line, high1);
  addTo(out + 16 + line * 2, high2);
  addTo(out + 16 + line * 3, high3);
}
