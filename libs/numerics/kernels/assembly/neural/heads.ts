import { sampleAddress, clear, LANES, laneSum, ROW, tileCount } from './sheet';

// Each loss returns its sum over a chunk and writes the slope of every logit `toGradient` bytes after it. `targets` and
// `importance` hold one number per sample, padded with zeros to a whole tile.

export function squaredLoss(
  logits: usize,
  toGradient: usize,
  stride: usize,
  targets: usize,
  importance: usize,
  count: usize,
): f32 {
  let total = f32x4.splat(0);
  for (let sample: usize = 0; sample < tileCount(count) * LANES; sample += 4) {
    const at = sampleAddress(logits, stride, sample);
    const error = f32x4.sub(v128.load(at), v128.load(targets + 4 * sample));
    const weighted = f32x4.mul(error, v128.load(importance + 4 * sample));
    v128.store(at + toGradient, f32x4.add(weighted, weighted));
    total = f32x4.add(total, f32x4.mul(weighted, error));
  }
  return laneSum(total);
}

function horner(higher: v128, x: v128, coefficient: f32): v128 {
  return f32x4.add(f32x4.mul(higher, x), f32x4.splat(coefficient));
}

/** exp(-|x|), as a power of two times a Taylor series. It stops falling at |x| = 30, far from subnormal numbers. */
function negativeExp(x: v128): v128 {
  const exponent = f32x4.neg(f32x4.pmin(f32x4.abs(x), f32x4.splat(30)));
  const twos = f32x4.nearest(f32x4.mul(exponent, f32x4.splat(Mathf.LOG2E)));
  const rest = f32x4.sub(exponent, f32x4.mul(twos, f32x4.splat(Mathf.LN2)));
  const tail = horner(horner(horner(f32x4.splat(1.0 / 720), rest, 1.0 / 120), rest, 1.0 / 24), rest, 1.0 / 6);
  const series = horner(horner(horner(tail, rest, 0.5), rest, 1), rest, 1);
  return f32x4.mul(series, i32x4.shl(i32x4.add(i32x4.trunc_sat_f32x4_s(twos), i32x4.splat(127)), 23));
}

/** log(1 + x) for x from 0 to 1, as the series of 2 atanh(x / (2 + x)). */
function logOnePlus(x: v128): v128 {
  const ratio = f32x4.div(x, f32x4.add(x, f32x4.splat(2)));
  const square = f32x4.mul(ratio, ratio);
  const tail = horner(horner(f32x4.splat(2.0 / 11), square, 2.0 / 9), square, 2.0 / 7);
  return f32x4.mul(ratio, horner(horner(horner(tail, square, 2.0 / 5), square, 2.0 / 3), square, 2));
}

/** Cross-entropy of "the target is above k" for each threshold k. A binary head has one threshold. */
export function thresholdLoss(
  logits: usize,
  toGradient: usize,
  stride: usize,
  targets: usize,
  importance: usize,
  count: usize,
  shares: usize,
  thresholds: usize,
): f32 {
  const zero = f32x4.splat(0);
  const one = f32x4.splat(1);
  let total = zero;
  for (let threshold: usize = 0; threshold < thresholds; threshold++) {
    for (let sample: usize = 0; sample < tileCount(count) * LANES; sample += 4) {
      const at = sampleAddress(logits + threshold * ROW, stride, sample);
      const logit = v128.load(at);
      const label = v128.and(one, f32x4.gt(v128.load(targets + 4 * sample), f32x4.splat(<f32>threshold)));
      const weight = f32x4.mul(v128.load(importance + 4 * sample), v128.load32_splat(shares + 4 * threshold));
      const decay = negativeExp(logit);
      const probability = f32x4.div(v128.bitselect(decay, one, f32x4.lt(logit, zero)), f32x4.add(one, decay));
      const loss = f32x4.add(f32x4.sub(f32x4.pmax(logit, zero), f32x4.mul(logit, label)), logOnePlus(decay));
      v128.store(at + toGradient, f32x4.mul(weight, f32x4.sub(probability, label)));
      total = f32x4.add(total, f32x4.mul(weight, loss));
    }
  }
  return laneSum(total);
}

/** ListNet: cross-entropy between each list's target shares and the softmax of its scores. */
export function listLoss(
  logits: usize,
  toGradient: usize,
  stride: usize,
  targets: usize,
  importance: usize,
  count: usize,
  listSize: usize,
): f32 {
  clear(logits + toGradient, 1, tileCount(count), stride);
  let total: f32 = 0;
  for (let first: usize = 0; first < count; first += listSize) {
    const end = first + listSize;
    let best = f32.NEGATIVE_INFINITY;
    for (let sample = first; sample < end; sample++) best = max(best, load<f32>(sampleAddress(logits, stride, sample)));
    let odds: f32 = 0;
    for (let sample = first; sample < end; sample++)
      odds += Mathf.exp(load<f32>(sampleAddress(logits, stride, sample)) - best);
    const logOdds = Mathf.log(odds);
    for (let sample = first; sample < end; sample++) {
      const at = sampleAddress(logits, stride, sample);
      const logShare = load<f32>(at) - best - logOdds;
      const target = load<f32>(targets + 4 * sample);
      const weight = load<f32>(importance + 4 * sample);
      store<f32>(at + toGradient, weight * (Mathf.exp(logShare) - target));
      total -= weight * target * logShare;
    }
  }
  return total;
}

function sigmoid(x: f64): f32 {
  return <f32>(1 / (1 + Math.exp(-x)));
}

function softplus(x: f32): f32 {
  return max<f32>(x, 0) + Mathf.log1p(Mathf.exp(-abs(x)));
}

/** CORAL: each threshold's logit is the one score, in the row before `logits`, less a sum that only grows. */
export function spreadThresholds(logits: usize, gaps: usize, thresholds: usize, tiles: usize, stride: usize): void {
  let fall: f32 = 0;
  for (let threshold: usize = 0; threshold < thresholds; threshold++) {
    if (threshold > 0) fall += softplus(load<f32>(gaps + 4 * (threshold - 1)));
    for (let sample: usize = 0; sample < tiles * LANES; sample += 4) {
      const at = sampleAddress(logits, stride, sample);
      v128.store(at + threshold * ROW, f32x4.sub(v128.load(at - ROW), f32x4.splat(fall)));
    }
  }
}

/** Sums the thresholds' slopes into the score's, from the last up: a gap lowers every threshold after it. */
export function spreadGradient(
  slopes: usize,
  gaps: usize,
  gapGradient: usize,
  thresholds: usize,
  tiles: usize,
  stride: usize,
): void {
  clear(slopes - ROW, 1, tiles, stride);
  for (let left = thresholds; left > 0; left--) {
    let total = f32x4.splat(0);
    for (let sample: usize = 0; sample < tiles * LANES; sample += 4) {
      const score = sampleAddress(slopes - ROW, stride, sample);
      const slope = f32x4.add(v128.load(score), v128.load(score + left * ROW));
      v128.store(score, slope);
      total = f32x4.add(total, slope);
    }
    if (left == 1) break;
    const gap: usize = 4 * (left - 2);
    store<f32>(gapGradient + gap, load<f32>(gapGradient + gap) - laneSum(total) * sigmoid(load<f32>(gaps + gap)));
  }
}

/** Writes samples x outputs. The sigmoid is in double precision, so ordered logits give ordered probabilities. */
export function readOutputs(
  target: usize,
  logits: usize,
  stride: usize,
  outputs: usize,
  count: usize,
  squash: bool,
): void {
  for (let sample: usize = 0; sample < count; sample++) {
    for (let output: usize = 0; output < outputs; output++, target += 4) {
      const logit = load<f32>(sampleAddress(logits + output * ROW, stride, sample));
      store<f32>(target, squash ? sigmoid(logit) : logit);
    }
  }
}
