import { ROW, VECTOR } from './sheet';

const TANH = 1;
const SIGMOID = 2;
const RELU = 3;

// tanh(x) is x P(x^2) / Q(x^2) within 3e-6, by a minimax fit of cubics. Here both are monic, which saves two products.
const GAIN: f32 = 4.01192485e-6 / 1.44326807e-4;
const P0: f32 = 1 / 4.01192485e-6;
const P1: f32 = 0.123253293 / 4.01192485e-6;
const P2: f32 = 2.29608472e-3 / 4.01192485e-6;
const Q0: f32 = 1 / 1.44326807e-4;
const Q1: f32 = 0.456580047 / 1.44326807e-4;
const Q2: f32 = 0.0211652436 / 1.44326807e-4;
/** Where the fit comes closest to 1 from below. */
const LIMIT: f32 = 6.8;

function cubic(x: v128, c2: f32, c1: f32, c0: f32): v128 {
  const quadratic = f32x4.add(f32x4.mul(f32x4.add(x, f32x4.splat(c2)), x), f32x4.splat(c1));
  return f32x4.add(f32x4.mul(quadratic, x), f32x4.splat(c0));
}

/** `tanh(x / k) / k`. It keeps NaN, so that a fault reaches the loss. */
function scaledTanh(x: v128, k: f32): v128 {
  const clamped = f32x4.pmax(f32x4.pmin(x, f32x4.splat(LIMIT * k)), f32x4.splat(-LIMIT * k));
  const square = f32x4.mul(clamped, clamped);
  const s = k * k;
  const above = inline.always(cubic(square, P2 * s, P1 * s * s, P0 * s * s * s));
  const below = inline.always(cubic(square, Q2 * s, Q1 * s * s, Q0 * s * s * s));
  return f32x4.div(f32x4.mul(f32x4.mul(clamped, f32x4.splat(GAIN / s)), above), below);
}

export function tanh(x: v128): v128 {
  return inline.always(scaledTanh(x, 1));
}

function sigmoid(x: v128): v128 {
  return f32x4.add(inline.always(scaledTanh(x, 2)), f32x4.splat(0.5));
}

/** The slopes take the activation's output. */
export function tanhSlope(y: v128): v128 {
  return f32x4.sub(f32x4.splat(1), f32x4.mul(y, y));
}

export function sigmoidSlope(y: v128): v128 {
  return f32x4.sub(y, f32x4.mul(y, y));
}

function activated(x: v128, kind: i32): v128 {
  if (kind == TANH) return inline.always(tanh(x));
  return kind == SIGMOID ? inline.always(sigmoid(x)) : f32x4.pmax(x, f32x4.splat(0));
}

function activateRows(start: usize, rows: usize, columns: usize, stride: usize, kind: i32): void {
  for (let column = start; column < start + columns * stride; column += stride) {
    for (let at = column; at < column + rows * ROW; at += ROW) {
      v128.store(at, inline.always(activated(v128.load(at), kind)));
      v128.store(at, inline.always(activated(v128.load(at, VECTOR), kind)), VECTOR);
    }
  }
}

export function tanhRows(start: usize, rows: usize, columns: usize, stride: usize): void {
  inline.always(activateRows(start, rows, columns, stride, TANH));
}

export function sigmoidRows(start: usize, rows: usize, columns: usize, stride: usize): void {
  inline.always(activateRows(start, rows, columns, stride, SIGMOID));
}

/** In place. Kind 0 is linear. */
export function activate(start: usize, rows: usize, columns: usize, stride: usize, kind: i32): void {
  if (kind == TANH) tanhRows(start, rows, columns, stride);
  if (kind == SIGMOID) sigmoidRows(start, rows, columns, stride);
  if (kind == RELU) inline.always(activateRows(start, rows, columns, stride, RELU));
}

function activationSlope(y: v128, kind: i32): v128 {
  if (kind == TANH) return tanhSlope(y);
  return kind == SIGMOID ? sigmoidSlope(y) : v128.and(f32x4.splat(1), f32x4.gt(y, f32x4.splat(0)));
}

function scaleBySlopes(start: usize, toGradient: usize, rows: usize, columns: usize, stride: usize, kind: i32): void {
  for (let column = start; column < start + columns * stride; column += stride) {
    for (let at = column; at < column + rows * ROW; at += VECTOR) {
      v128.store(
        at + toGradient,
        f32x4.mul(inline.always(activationSlope(v128.load(at), kind)), v128.load(at + toGradient)),
      );
    }
  }
}

/** Turns the slopes of activations, `toGradient` bytes after them, into the slopes of what went in. */
export function activationGradient(
  start: usize,
  toGradient: usize,
  rows: usize,
  columns: usize,
  stride: usize,
  kind: i32,
): void {
  if (kind == TANH) inline.always(scaleBySlopes(start, toGradient, rows, columns, stride, TANH));
  if (kind == SIGMOID) inline.always(scaleBySlopes(start, toGradient, rows, columns, stride, SIGMOID));
  if (kind == RELU) inline.always(scaleBySlopes(start, toGradient, rows, columns, stride, RELU));
}
