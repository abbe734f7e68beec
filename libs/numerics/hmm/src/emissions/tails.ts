import type { Features } from '../features';
import { IMPOSSIBLE, type Trellis } from '../trellis';
import { digamma, logGamma, trigamma } from './gamma';

export function boundDegrees(degrees: number): number {
  return Math.min(Math.max(degrees, 2), 100);
}

/** What Student's t adds to a Gaussian: rows far from a state count for less in it. */
export class Tails {
  private readonly distances: number;
  private readonly terms: number;
  private readonly sums: number;

  /** `sizes` is the number of columns present in each pattern. */
  constructor(
    private readonly trellis: Trellis,
    private readonly features: Features,
    private readonly sizes: number[],
  ) {
    const { workspace, rows, states, width } = trellis;
    this.distances = workspace.allocate(rows * width);
    this.terms = workspace.allocate(sizes.length * 2 * width);
    this.sums = workspace.allocate(sizes.length * 2 * width);
    for (let pattern = 0; states < width && pattern < sizes.length; pattern++) {
      workspace.floats[this.cell(this.terms, pattern, 0, states)] = IMPOSSIBLE;
    }
  }

  setState(pattern: number, state: number, logDeterminant: number, degrees: number): void {
    const size = this.sizes[pattern];
    const { floats } = this.trellis.workspace;
    const normaliser =
      logGamma((degrees + size) / 2) - logGamma(degrees / 2) - (size / 2) * Math.log(degrees * Math.PI);
    floats[this.cell(this.terms, pattern, 0, state)] = normaliser - logDeterminant / 2;
    floats[this.cell(this.terms, pattern, 1, state)] = -(degrees + size) / 2;
  }

  /** The features' coefficients must give 1 + (squared Mahalanobis distance) / degrees. */
  writeLikelihoods(): void {
    const { workspace, likelihoods, width } = this.trellis;
    const { runs, runCount } = this.features;
    this.features.project(this.distances);
    workspace.kernels.applyTails(runs, runCount, this.distances, this.terms, likelihoods, width);
  }

  /** Sums the features, each row weighted by its posterior over that distance. */
  accumulate(): void {
    const { workspace, posteriors, width } = this.trellis;
    const { runs, runCount } = this.features;
    workspace.clear(this.sums, this.sizes.length * 2 * width);
    workspace.kernels.weighByTails(runs, runCount, this.distances, this.sums, posteriors, width);
    this.features.accumulate(this.distances);
  }

  /** The expected number of a pattern's rows in a state. */
  rows(pattern: number, state: number): number {
    return this.trellis.workspace.floats[this.cell(this.sums, pattern, 0, state)];
  }

  /** One step of Fisher scoring on the logarithm. EM's own update crawls when the tails are light. */
  reestimateDegrees(degrees: number): number {
    const { workspace, states } = this.trellis;
    let score = 0;
    let information = 0;
    this.sizes.forEach((size, pattern) => {
      const joint = degrees + size;
      const slope = digamma(joint / 2) - digamma(degrees / 2) + 1;
      const curvature =
        (trigamma(degrees / 2) - trigamma(joint / 2)) / 4 - (size * (joint + 4)) / (2 * degrees * joint * (joint + 2));
      for (let state = 0; state < states; state++) {
        const rows = this.rows(pattern, state);
        const logDistances = workspace.floats[this.cell(this.sums, pattern, 1, state)];
        score += (rows * slope - logDistances - (joint / degrees) * this.features.moment(pattern, state, 0)) / 2;
        information += rows * curvature;
      }
    });
    const step = score / (information * degrees);
    return boundDegrees(degrees * Math.exp(Math.min(Math.max(step, -0.5), 0.5)));
  }

  private cell(table: number, pattern: number, line: number, state: number): number {
    return table / 8 + (2 * pattern + line) * this.trellis.width + state;
  }
}
