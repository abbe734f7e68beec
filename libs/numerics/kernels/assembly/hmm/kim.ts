// Kim's filter for the switching dynamic factor. Each v128 holds one number of two models, which run side by side.
// The hidden vector is (z, z one row ago, d): the factor's autoregressive part, its lag, and its drift.
// Inputs load only on u = (factor, factor one row ago), so each row is first reduced to its information about u.
import { addProduct, at, exp, log } from './simd';

// The slots of a model: this header; a mean for each state; the initial distribution; the transitions; then two
// records for each input, used when its previous value is present and when it is not.
const LAG_1 = 0;
const LAG_2 = 1;
const DRIFT_VARIANCE = 2;
const STATIONARY_VARIANCE = 3;
const STATIONARY_COVARIANCE = 4;
const HEADER = 5;
const INTERCEPT = 0;
const NOISE_LAG = 1;
const LOADING = 2;
const PRECISION = 3;
const LOG_NORMALISER = 4;
const INPUT = 5;

// The slots of a belief, which is conditional on a state.
const Z = 0;
const L = 1;
const D = 2;
const WEIGHT = 3;
const ZZ = 4;
const ZL = 5;
const LL = 6;
const ZD = 7;
const LD = 8;
const DD = 9;
const BELIEF = 10;
/** A pair of states (before, now) has a mean and a weight of its own, and the covariance of the state before. */
const PAIR = 4;

// The slots of a row's information: sums over its inputs of h h', h y and y y, each times the precision.
const H11 = 0;
const H12 = 1;
const H22 = 2;
const HY1 = 3;
const HY2 = 4;
const YY = 5;
const INFORMATION = 6;

function slot(base: usize, index: i32): usize {
  return base + ((index as usize) << 4);
}

function get(base: usize, index: i32): v128 {
  return v128.load(slot(base, index));
}

function put(base: usize, index: i32, value: v128): void {
  v128.store(slot(base, index), value);
}

/** a b + c d */
function dot(a: v128, b: v128, c: v128, d: v128): v128 {
  return f64x2.add(f64x2.mul(a, b), f64x2.mul(c, d));
}

/** How many f64 `kimFilter` needs as scratch. */
export function kimScratchSize(states: i32): i32 {
  return 2 * (INFORMATION + states * (BELIEF + 1) + states * (BELIEF + states * PAIR));
}

/**
 * Writes each row's predictive log-likelihood (rows x 2 models). Unless `evidence` is 0, also writes there the first
 * model's log-likelihood of each row in each state (rows x width). `values` has a row of NaN before its first.
 */
export function kimFilter(
  model: usize,
  values: usize,
  scratch: usize,
  predictive: usize,
  evidence: usize,
  rows: i32,
  columns: i32,
  states: i32,
  width: i32,
): void {
  const transitions = slot(model, HEADER + 2 * states);
  const inputs = slot(transitions, states * states);
  const beliefs = slot(scratch, INFORMATION);
  const updated = slot(beliefs, states * BELIEF);
  const pairs = slot(updated, states * BELIEF);
  const priors = slot(pairs, states * states * PAIR);
  start(model, beliefs, states);
  for (let row = 0; row < rows; row++) {
    const normaliser = reduceRow(inputs, at(values, row * columns), columns, scratch);
    let largest = f64x2.splat(-Infinity);
    for (let from = 0; from < states; from++) {
      const belief = slot(beliefs, from * BELIEF);
      const fits = update(
        model,
        scratch,
        belief,
        slot(updated, from * BELIEF),
        slot(pairs, from * states * PAIR),
        from,
        states,
      );
      largest = f64x2.pmax(largest, fits);
    }
    if (evidence) predictStates(beliefs, transitions, priors, states);
    const total = weighPairs(pairs, updated, transitions, largest, beliefs, states);
    const shift = f64x2.add(normaliser, largest);
    put(predictive, row, f64x2.add(shift, inline.always(log(total))));
    for (let to = 0; to < states; to++) {
      const belief = slot(beliefs, to * BELIEF);
      const weight = get(belief, WEIGHT);
      if (evidence) {
        const ratio = f64x2.extract_lane(f64x2.div(weight, get(priors, to)), 0);
        store<f64>(at(evidence, row * width + to), f64x2.extract_lane(shift, 0) + Math.log(ratio));
      }
      collapse(slot(pairs, to * PAIR), updated, belief, states);
      put(belief, WEIGHT, f64x2.pmax(f64x2.div(weight, total), f64x2.splat(1e-60)));
    }
  }
}

function start(model: usize, beliefs: usize, states: i32): void {
  memory.fill(beliefs, 0, (states * BELIEF) << 4);
  for (let state = 0; state < states; state++) {
    const belief = slot(beliefs, state * BELIEF);
    put(belief, WEIGHT, get(model, HEADER + states + state));
    put(belief, ZZ, get(model, STATIONARY_VARIANCE));
    put(belief, LL, get(model, STATIONARY_VARIANCE));
    put(belief, ZL, get(model, STATIONARY_COVARIANCE));
  }
}

/** Takes each input's own autoregression out of it, and sums the information. Returns the log of the normaliser. */
function reduceRow(inputs: usize, values: usize, columns: i32, information: usize): v128 {
  let normaliser = f64x2.splat(0);
  let h11 = normaliser;
  let h12 = normaliser;
  let h22 = normaliser;
  let hy1 = normaliser;
  let hy2 = normaliser;
  let yy = normaliser;
  for (let column = 0; column < columns; column++) {
    const value = load<f64>(at(values, column));
    if (isNaN(value)) continue;
    const before = load<f64>(at(values, column) - (columns << 3));
    const input = slot(inputs, (2 * column + i32(isNaN(before))) * INPUT);
    const lag = get(input, NOISE_LAG);
    const y = f64x2.sub(
      f64x2.splat(value),
      addProduct(get(input, INTERCEPT), lag, f64x2.splat(isNaN(before) ? 0 : before)),
    );
    const weighted = f64x2.mul(get(input, LOADING), get(input, PRECISION));
    const hh = f64x2.mul(weighted, get(input, LOADING));
    const hy = f64x2.mul(weighted, y);
    h11 = f64x2.add(h11, hh);
    h12 = f64x2.sub(h12, f64x2.mul(lag, hh));
    h22 = addProduct(h22, lag, f64x2.mul(lag, hh));
    hy1 = f64x2.add(hy1, hy);
    hy2 = f64x2.sub(hy2, f64x2.mul(lag, hy));
    yy = addProduct(yy, y, f64x2.mul(y, get(input, PRECISION)));
    normaliser = f64x2.add(normaliser, get(input, LOG_NORMALISER));
  }
  put(information, H11, h11);
  put(information, H12, h12);
  put(information, H22, h22);
  put(information, HY1, hy1);
  put(information, HY2, hy2);
  put(information, YY, yy);
  return normaliser;
}

/**
 * The Kalman step from one state's belief. Only means switch, so one covariance serves every next state. Each pair's
 * weight is left as the exponent of its density; returns the largest.
 */
function update(
  model: usize,
  information: usize,
  belief: usize,
  updated: usize,
  pairs: usize,
  from: i32,
  states: i32,
): v128 {
  const one = f64x2.splat(1);
  const lag1 = get(model, LAG_1);
  const lag2 = get(model, LAG_2);
  const z = dot(lag1, get(belief, Z), lag2, get(belief, L));
  const zl = dot(lag1, get(belief, ZZ), lag2, get(belief, ZL));
  const zz = f64x2.add(one, dot(lag1, zl, lag2, dot(lag1, get(belief, ZL), lag2, get(belief, LL))));
  const zd = dot(lag1, get(belief, ZD), lag2, get(belief, LD));
  const ll = get(belief, ZZ);
  const ld = get(belief, ZD);
  const dd = f64x2.add(get(belief, DD), get(model, DRIFT_VARIANCE));

  // Covariances of z, its lag and d with u, and then s, the covariance of u.
  const z1 = f64x2.add(zz, zd);
  const z2 = f64x2.add(zl, zd);
  const l1 = f64x2.add(zl, ld);
  const l2 = f64x2.add(ll, ld);
  const d1 = f64x2.add(zd, dd);
  const d2 = f64x2.add(ld, get(belief, DD));
  const s11 = f64x2.add(z1, d1);
  const s12 = f64x2.add(z2, d2);
  const s22 = f64x2.add(l2, d2);

  // n = (I + h s)^-1, and the gain g = n h.
  const h11 = get(information, H11);
  const h12 = get(information, H12);
  const h22 = get(information, H22);
  const m11 = f64x2.add(one, dot(h11, s11, h12, s12));
  const m12 = f64x2.neg(dot(h11, s12, h12, s22));
  const m21 = f64x2.neg(dot(h12, s11, h22, s12));
  const m22 = f64x2.add(one, dot(h12, s12, h22, s22));
  const reciprocal = f64x2.div(one, f64x2.sub(f64x2.mul(m11, m22), f64x2.mul(m12, m21)));
  const g11 = f64x2.mul(reciprocal, dot(m22, h11, m12, h12));
  const g12 = f64x2.mul(reciprocal, dot(m22, h12, m12, h22));
  const g22 = f64x2.mul(reciprocal, dot(m21, h12, m11, h22));
  const gz1 = dot(g11, z1, g12, z2);
  const gz2 = dot(g12, z1, g22, z2);
  const gl1 = dot(g11, l1, g12, l2);
  const gl2 = dot(g12, l1, g22, l2);
  put(updated, ZZ, f64x2.sub(zz, dot(gz1, z1, gz2, z2)));
  put(updated, ZL, f64x2.sub(zl, dot(gz1, l1, gz2, l2)));
  put(updated, ZD, f64x2.sub(zd, dot(gz1, d1, gz2, d2)));
  put(updated, LL, f64x2.sub(ll, dot(gl1, l1, gl2, l2)));
  put(updated, LD, f64x2.sub(ld, dot(gl1, d1, gl2, d2)));
  put(updated, DD, f64x2.sub(dd, dot(dot(g11, d1, g12, d2), d1, dot(g12, d1, g22, d2), d2)));
  put(updated, WEIGHT, f64x2.mul(get(belief, WEIGHT), f64x2.sqrt(reciprocal)));

  const d = get(belief, D);
  const u2 = f64x2.add(f64x2.add(get(belief, Z), d), get(model, HEADER + from));
  let largest = f64x2.splat(-Infinity);
  for (let to = 0; to < states; to++) {
    const u1 = f64x2.add(f64x2.add(z, d), get(model, HEADER + to));
    const r1 = f64x2.sub(get(information, HY1), dot(h11, u1, h12, u2));
    const r2 = f64x2.sub(get(information, HY2), dot(h12, u1, h22, u2));
    const w1 = f64x2.mul(reciprocal, dot(m22, r1, m12, r2));
    const w2 = f64x2.mul(reciprocal, dot(m21, r1, m11, r2));
    const expected = dot(u1, f64x2.add(get(information, HY1), r1), u2, f64x2.add(get(information, HY2), r2));
    const explained = dot(w1, dot(s11, r1, s12, r2), w2, dot(s12, r1, s22, r2));
    const fit = f64x2.mul(f64x2.splat(0.5), f64x2.add(f64x2.sub(expected, get(information, YY)), explained));
    const pair = slot(pairs, to * PAIR);
    put(pair, Z, f64x2.add(z, dot(z1, w1, z2, w2)));
    put(pair, L, f64x2.add(get(belief, Z), dot(l1, w1, l2, w2)));
    put(pair, D, f64x2.add(d, dot(d1, w1, d2, w2)));
    put(pair, WEIGHT, fit);
    largest = f64x2.pmax(largest, fit);
  }
  return largest;
}

function predictStates(beliefs: usize, transitions: usize, priors: usize, states: i32): void {
  for (let to = 0; to < states; to++) {
    let prior = f64x2.splat(0);
    for (let from = 0; from < states; from++) {
      prior = addProduct(prior, get(beliefs, from * BELIEF + WEIGHT), get(transitions, from * states + to));
    }
    put(priors, to, prior);
  }
}

/** Hamilton's step: weighs each pair, and each belief by the pairs that end in it. Returns the total. */
function weighPairs(
  pairs: usize,
  updated: usize,
  transitions: usize,
  largest: v128,
  beliefs: usize,
  states: i32,
): v128 {
  let total = f64x2.splat(0);
  for (let to = 0; to < states; to++) {
    let arriving = f64x2.splat(0);
    for (let from = 0; from < states; from++) {
      const pair = slot(pairs, (from * states + to) * PAIR);
      const prior = f64x2.mul(get(updated, from * BELIEF + WEIGHT), get(transitions, from * states + to));
      const weight = f64x2.mul(prior, inline.always(exp(f64x2.sub(get(pair, WEIGHT), largest))));
      put(pair, WEIGHT, weight);
      arriving = f64x2.add(arriving, weight);
    }
    put(beliefs, to * BELIEF + WEIGHT, arriving);
    total = f64x2.add(total, arriving);
  }
  return total;
}

/** Kim's approximation: the mixture of the pairs that end in a state becomes one Gaussian with the same moments. */
function collapse(pairs: usize, updated: usize, belief: usize, states: i32): void {
  const zero = f64x2.splat(0);
  const reciprocal = f64x2.div(f64x2.splat(1), get(belief, WEIGHT));
  let meanZ = zero;
  let meanL = zero;
  let meanD = zero;
  for (let from = 0; from < states; from++) {
    const pair = slot(pairs, from * states * PAIR);
    const share = f64x2.mul(get(pair, WEIGHT), reciprocal);
    meanZ = addProduct(meanZ, share, get(pair, Z));
    meanL = addProduct(meanL, share, get(pair, L));
    meanD = addProduct(meanD, share, get(pair, D));
  }
  let zz = zero;
  let zl = zero;
  let ll = zero;
  let zd = zero;
  let ld = zero;
  let dd = zero;
  for (let from = 0; from < states; from++) {
    const pair = slot(pairs, from * states * PAIR);
    const own = slot(updated, from * BELIEF);
    const share = f64x2.mul(get(pair, WEIGHT), reciprocal);
    const z = f64x2.sub(get(pair, Z), meanZ);
    const l = f64x2.sub(get(pair, L), meanL);
    const d = f64x2.sub(get(pair, D), meanD);
    zz = addProduct(zz, share, addProduct(get(own, ZZ), z, z));
    zl = addProduct(zl, share, addProduct(get(own, ZL), z, l));
    ll = addProduct(ll, share, addProduct(get(own, LL), l, l));
    zd = addProduct(zd, share, addProduct(get(own, ZD), z, d));
    ld = addProduct(ld, share, addProduct(get(own, LD), l, d));
    dd = addProduct(dd, share, addProduct(get(own, DD), d, d));
  }
  put(belief, Z, meanZ);
  put(belief, L, meanL);
  put(belief, D, meanD);
  put(belief, ZZ, zz);
  put(belief, ZL, zl);
  put(belief, LL, ll);
  put(belief, ZD, zd);
  put(belief, LD, ld);
  put(belief, DD, dd);
}
