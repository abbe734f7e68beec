import { diagonalMatrix, dot, filled, invert, tabulate, type Matrix } from '../matrix';
import type { Climb } from '../restarts';

/** A log-likelihood that is a sum over rows, and that scores two points for the price of one. */
export interface Landscape {
  readonly rows: number;
  /** Each row's term at each point, rows x 2. */
  score(first: number[], second: number[]): Float64Array;
  logPrior(point: number[]): number;
  flaw(point: number[]): string | undefined;
}

const DIFFERENCE = 2e-7;
/** No coordinate moves further in one step, where the curvature is not yet known. */
const LONGEST_MOVE = 1;
/** Far from the top, the rows' scores give a better curvature than the path so far. */
const SCORING_STEPS = 4;
/** A climb that rises less than this on a slope that is not level tries a fresh curvature, and then gives up. */
const STUCK_RISE = 1e-6;
const LEVEL_SLOPE = 0.01;

/** BFGS on finite differences. It starts from the outer product of the rows' scores (BHHH), which sets every scale. */
export class QuasiNewtonClimb implements Climb<number[]> {
  iterations = 0;
  gain = Infinity;
  objective: number;
  private terms: Float64Array;
  private inverseCurvature: Matrix = [];
  private previous?: { point: number[]; gradient: number[] };
  private lastRise = Infinity;

  constructor(
    private readonly landscape: Landscape,
    public parameters: number[],
  ) {
    [{ objective: this.objective, terms: this.terms }] = this.evaluate(parameters, parameters);
  }

  flaw(): string | undefined {
    return this.landscape.flaw(this.parameters);
  }

  step(): void {
    const { gradient, scores } = this.differentiate();
    const fresh = this.iterations++ < SCORING_STEPS || !this.learnCurvature(gradient);
    if (fresh) this.inverseCurvature = invertOuterProduct(scores);
    this.previous = { point: this.parameters, gradient };
    const before = this.objective;
    const direction = this.inverseCurvature.map((row) => dot(row, gradient));
    this.search(direction);
    // One small step may only be a poor direction, so the gain is that of two.
    const rise = this.objective - before;
    this.gain = rise + this.lastRise;
    this.lastRise = rise;
    if (this.gain > STUCK_RISE || dot(gradient, direction) < LEVEL_SLOPE) return;
    this.previous = undefined;
    this.gain = fresh ? NaN : LEVEL_SLOPE;
  }

  /** Tries two lengths at a time, shorter each time, and moves to the first that is higher. */
  private search(direction: number[]): void {
    const along = (length: number): number[] =>
      this.parameters.map((value, index) => value + length * direction[index]);
    const longest = Math.min(1, LONGEST_MOVE / Math.max(...direction.map(Math.abs)));
    for (let length = longest; length > 1e-6 * longest; length /= 8) {
      const [near, far] = this.evaluate(along(length), along(length * (length === longest ? 2 : 3)));
      const best = far.objective > near.objective ? far : near;
      if (!(best.objective > this.objective)) continue;
      ({ point: this.parameters, objective: this.objective, terms: this.terms } = best);
      return;
    }
  }

  private evaluate(first: number[], second: number[]): { point: number[]; objective: number; terms: Float64Array }[] {
    const { landscape } = this;
    const both = landscape.score(first, second);
    return [first, second].map((point, lane) => {
      const terms = new Float64Array(landscape.rows);
      let objective = landscape.logPrior(point);
      for (let row = 0; row < terms.length; row++) objective += terms[row] = both[2 * row + lane];
      return { point, objective, terms };
    });
  }

  private differentiate(): { gradient: number[]; scores: Float64Array[] } {
    const { landscape, parameters, terms } = this;
    const { rows } = landscape;
    const prior = landscape.logPrior(parameters);
    const nudged = tabulate(parameters.length, (index) => parameters.with(index, parameters[index] + DIFFERENCE));
    const all = new Float64Array(nudged.length * rows);
    let both: Float64Array = terms;
    const gradient = nudged.map((point, index) => {
      if (index % 2 === 0) both = landscape.score(point, nudged[Math.min(index + 1, nudged.length - 1)]);
      let total = (landscape.logPrior(point) - prior) / DIFFERENCE;
      for (let row = 0; row < rows; row++) {
        total += all[index * rows + row] = (both[2 * row + (index % 2)] - terms[row]) * (1 / DIFFERENCE);
      }
      return total;
    });
    return { gradient, scores: nudged.map((_, index) => all.subarray(index * rows, (index + 1) * rows)) };
  }

  /** The BFGS update. False when the last step shows no downward curvature to learn from. */
  private learnCurvature(gradient: number[]): boolean {
    const { previous, inverseCurvature } = this;
    if (!previous) return false;
    const moved = this.parameters.map((value, index) => value - previous.point[index]);
    const fallen = gradient.map((value, index) => previous.gradient[index] - value);
    const curvature = dot(moved, fallen);
    if (!(curvature > 0)) return false;
    const implied = inverseCurvature.map((row) => dot(row, fallen));
    const weight = 1 + dot(fallen, implied) / curvature;
    inverseCurvature.forEach((row, a) => {
      for (let b = 0; b < row.length; b++) {
        row[b] += (weight * moved[a] * moved[b] - implied[a] * moved[b] - moved[a] * implied[b]) / curvature;
      }
    });
    return true;
  }
}

/** With 1 added to the diagonal, so that a parameter on which the rows are silent stays put. */
function invertOuterProduct(scores: Float64Array[]): Matrix {
  const product = diagonalMatrix(filled(scores.length, 1));
  scores.forEach((first, a) => {
    for (let b = 0; b <= a; b++) {
      const second = scores[b];
      let total = 0;
      for (let row = 0; row < first.length; row++) total += first[row] * second[row];
      product[a][b] += total;
    }
  });
  return invert(product).inverse;
}
