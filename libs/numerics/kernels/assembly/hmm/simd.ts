// V8 rebuilds a vector literal at each use, so constants are loaded from memory.
const EXP = memory.data<f64>([
  -460.0, 1.4426950408889634, 6755399441056767.0, 0.6931471803691238, 1.9082149292705877e-10, 1.0, 0.5,
  0.16666666666666666, 0.041666666666666664, 0.008333333333333333, 0.001388888888888889, 0.0001984126984126984,
  2.48015873015873e-5, 2.7557319223985893e-6, 2.755731922398589e-7, 2.505210838544172e-8,
]);
const LOG = memory.data<f64>([
  0.7071067811865476, 6755399441055744.0, 0.6931471805599453, 1.0, 2.0, 0.6666666666666666, 0.4, 0.2857142857142857,
  0.2222222222222222, 0.18181818181818182, 0.15384615384615385, 0.13333333333333333, 0.11764705882352941,
  0.10526315789473684,
]);

/** The address of the f64 at `index`. */
export function at(base: usize, index: i32): usize {
  return base + ((index as usize) << 3);
}

function splatAt(base: usize, index: i32): v128 {
  return v128.load64_splat(at(base, index));
}

/** sum + a b */
export function addProduct(sum: v128, a: v128, b: v128): v128 {
  return f64x2.add(sum, f64x2.mul(a, b));
}

export function addTo(address: usize, value: v128): void {
  v128.store(address, f64x2.add(v128.load(address), value));
}

export function sumLanes(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}

function linear(table: usize, index: i32, x: v128): v128 {
  return addProduct(splatAt(table, index), splatAt(table, index + 1), x);
}

/** For x <= 0, to 1e-14. It stops at exp(-460) = 1e-200, so that no state is ever ruled out by underflow. */
export function exp(argument: v128): v128 {
  const x = f64x2.pmax(argument, splatAt(EXP, 0));
  // Adding 1.5 * 2^52 + 1023 rounds x / ln 2, and leaves its biased exponent in the low bits.
  const rounded = addProduct(splatAt(EXP, 2), x, splatAt(EXP, 1));
  const n = f64x2.sub(rounded, splatAt(EXP, 2));
  const r = f64x2.sub(f64x2.sub(x, f64x2.mul(n, splatAt(EXP, 3))), f64x2.mul(n, splatAt(EXP, 4)));
  const r2 = f64x2.mul(r, r);
  const r4 = f64x2.mul(r2, r2);
  const low = addProduct(f64x2.add(splatAt(EXP, 5), r), r2, linear(EXP, 6, r));
  const middle = addProduct(linear(EXP, 8, r), r2, linear(EXP, 10, r));
  const high = addProduct(linear(EXP, 12, r), r2, linear(EXP, 14, r));
  return f64x2.mul(addProduct(low, r4, addProduct(middle, r4, high)), i64x2.shl(rounded, 52));
}

/** For positive normal numbers: x = m 2^n with m near 1, and log m = 2 atanh((m - 1) / (m + 1)). */
export function log(x: v128): v128 {
  const exponent = i64x2.shr_s(i64x2.sub(x, splatAt(LOG, 0)), 52);
  const m = i64x2.sub(x, i64x2.shl(exponent, 52));
  const n = f64x2.sub(i64x2.add(exponent, splatAt(LOG, 1)), splatAt(LOG, 1));
  const s = f64x2.div(f64x2.sub(m, splatAt(LOG, 3)), f64x2.add(m, splatAt(LOG, 3)));
  const z = f64x2.mul(s, s);
  const z2 = f64x2.mul(z, z);
  const z4 = f64x2.mul(z2, z2);
  const low = addProduct(linear(LOG, 4, z), z2, linear(LOG, 6, z));
  const high = addProduct(addProduct(linear(LOG, 8, z), z2, linear(LOG, 10, z)), z4, linear(LOG, 12, z));
  return addProduct(f64x2.mul(n, splatAt(LOG, 2)), s, addProduct(low, z4, high));
}
