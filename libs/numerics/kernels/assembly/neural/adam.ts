import { laneSum, VECTOR } from './sheet';

/** Moments of a weight that gets no gradient decay for ever, and subnormal numbers are slow. */
function flushed(values: v128): v128 {
  return v128.andnot(values, f32x4.lt(f32x4.abs(values), f32x4.splat(1e-30)));
}

function blend(old: v128, fresh: v128, decay: f64): v128 {
  return flushed(f32x4.add(f32x4.mul(old, f32x4.splat(<f32>decay)), f32x4.mul(fresh, f32x4.splat(<f32>(1 - decay)))));
}

/** Adds the L2 penalty's slope, clips, takes one step, and zeroes the gradient. The arrays are padded with zeros. */
export function adam(
  weights: usize,
  gradient: usize,
  means: usize,
  squares: usize,
  decayRates: usize,
  count: usize,
  clipNorm: f32,
  stepSize: f32,
  meanDecay: f64,
  squareDecay: f64,
  epsilon: f32,
): void {
  let total = f32x4.splat(0);
  for (let at: usize = 0; at < 4 * count; at += VECTOR) {
    const slope = f32x4.add(v128.load(gradient + at), f32x4.mul(v128.load(decayRates + at), v128.load(weights + at)));
    v128.store(gradient + at, slope);
    total = f32x4.add(total, f32x4.mul(slope, slope));
  }
  // A norm that overflows gives NaN here, so the member is reported as diverged instead of standing still.
  const norm = sqrt(laneSum(total));
  const shrink = f32x4.splat(min<f32>(1, clipNorm / norm) + 0 * norm);
  for (let at: usize = 0; at < 4 * count; at += VECTOR) {
    const slope = f32x4.mul(v128.load(gradient + at), shrink);
    const mean = blend(v128.load(means + at), slope, meanDecay);
    const square = blend(v128.load(squares + at), f32x4.mul(slope, slope), squareDecay);
    const step = f32x4.div(f32x4.mul(mean, f32x4.splat(stepSize)), f32x4.add(f32x4.sqrt(square), f32x4.splat(epsilon)));
    v128.store(means + at, mean);
    v128.store(squares + at, square);
    v128.store(weights + at, flushed(f32x4.sub(v128.load(weights + at), step)));
    v128.store(gradient + at, f32x4.splat(0));
  }
}
