// Student's t as a scale mixture. `distances` holds 1 + (squared Mahalanobis distance) / (degrees of freedom).
import { addProduct, addTo, at, log } from './simd';

/** out = constant + power log(distance), with terms[pattern] (2 x width) holding the constants, then the powers. */
export function applyTails(runs: usize, runCount: i32, distances: usize, terms: usize, out: usize, width: i32): void {
  const one = f64x2.splat(1);
  for (const end = at(runs, runCount); runs < end; runs += 8) {
    const constants = at(terms, load<i32>(runs, 4) * 2 * width);
    for (let row = load<i32>(runs); row > 0; row--) {
      for (let state = 0; state < width; state += 2, distances += 16, out += 16) {
        const distance = f64x2.pmax(v128.load(distances), one);
        v128.store(distances, distance);
        const power = v128.load(at(constants, width + state));
        v128.store(out, addProduct(v128.load(at(constants, state)), power, inline.always(log(distance))));
      }
    }
  }
}

/** Replaces each distance by posterior / distance. sums[pattern] (2 x width) += posterior, then posterior log(distance). */
export function weighByTails(
  runs: usize,
  runCount: i32,
  distances: usize,
  sums: usize,
  posteriors: usize,
  width: i32,
): void {
  for (const end = at(runs, runCount); runs < end; runs += 8) {
    const totals = at(sums, load<i32>(runs, 4) * 2 * width);
    for (let row = load<i32>(runs); row > 0; row--) {
      for (let state = 0; state < width; state += 2, distances += 16, posteriors += 16) {
        const distance = v128.load(distances);
        const posterior = v128.load(posteriors);
        addTo(at(totals, state), posterior);
        addTo(at(totals, width + state), f64x2.mul(posterior, inline.always(log(distance))));
        v128.store(distances, f64x2.div(posterior, distance));
      }
    }
  }
}
