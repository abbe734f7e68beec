import { sigmoidRows, sigmoidSlope, tanh, tanhRows, tanhSlope } from './activations';
import { product } from './products';
import { clear, ROW, VECTOR } from './sheet';

// A step's columns hold its inputs, which end with the state left by the step before, and at `cells` six groups of
// `units` rows: the input, forget, candidate and output gates, the cell before the step, and the tanh of the cell after.
// The new state and cell go to the next step's columns. So the layer above, started one step later, finds its own
// inputs side by side.

export function lstmForward(
  source: usize,
  cells: usize,
  panels: usize,
  inputs: usize,
  units: usize,
  steps: usize,
  tiles: usize,
  stride: usize,
): void {
  const group = units * ROW;
  const next = tiles * stride;
  const toState = source + (inputs - units) * ROW - cells;
  clear(cells + toState, units, tiles, stride);
  clear(cells + 4 * group, units, tiles, stride);
  for (let step: usize = 0; step < steps; step++, source += next, cells += next) {
    product(cells, source, panels, inputs, 4 * units, tiles, stride, false);
    sigmoidRows(cells, 2 * units, tiles, stride);
    tanhRows(cells + 2 * group, units, tiles, stride);
    sigmoidRows(cells + 3 * group, units, tiles, stride);
    for (let column = cells; column < cells + next; column += stride) {
      for (let at = column; at < column + group; at += VECTOR) {
        const written = f32x4.mul(v128.load(at), v128.load(at + 2 * group));
        const cell = f32x4.add(written, f32x4.mul(v128.load(at + group), v128.load(at + 4 * group)));
        const squashed = inline.always(tanh(cell));
        v128.store(at + 4 * group + next, cell);
        v128.store(at + 5 * group, squashed);
        v128.store(at + toState + next, f32x4.mul(squashed, v128.load(at + 3 * group)));
      }
    }
  }
}

/**
 * Replaces the gates and cells with their slopes, last step first, and adds to the `fed` rows at `slopes`: the slopes
 * of those inputs that need one, ending with the state's.
 */
export function lstmBackward(
  slopes: usize,
  cells: usize,
  panels: usize,
  fed: usize,
  units: usize,
  steps: usize,
  tiles: usize,
  stride: usize,
): void {
  const group = units * ROW;
  const next = tiles * stride;
  const toState = slopes + (fed - units) * ROW - cells;
  slopes += steps * next;
  cells += steps * next;
  clear(cells + 4 * group, units, tiles, stride);
  for (let step: usize = 0; step < steps; step++) {
    slopes -= next;
    cells -= next;
    for (let column = cells; column < cells + next; column += stride) {
      for (let at = column; at < column + group; at += VECTOR) {
        const stateSlope = v128.load(at + toState + next);
        const output = v128.load(at + 3 * group);
        const squashed = v128.load(at + 5 * group);
        v128.store(at + 3 * group, f32x4.mul(f32x4.mul(stateSlope, squashed), sigmoidSlope(output)));
        const throughState = f32x4.mul(f32x4.mul(stateSlope, output), tanhSlope(squashed));
        const cellSlope = f32x4.add(throughState, v128.load(at + 4 * group + next));

        const input = v128.load(at);
        const candidate = v128.load(at + 2 * group);
        v128.store(at, f32x4.mul(f32x4.mul(cellSlope, candidate), sigmoidSlope(input)));
        v128.store(at + 2 * group, f32x4.mul(f32x4.mul(cellSlope, input), tanhSlope(candidate)));

        const forget = v128.load(at + group);
        v128.store(at + group, f32x4.mul(f32x4.mul(cellSlope, v128.load(at + 4 * group)), sigmoidSlope(forget)));
        v128.store(at + 4 * group, f32x4.mul(cellSlope, forget));
      }
    }
    product(slopes, cells, panels, 4 * units, fed, tiles, stride, true);
  }
}
