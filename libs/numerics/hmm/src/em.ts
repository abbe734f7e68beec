import { chainLogPrior, reestimateChain, stationaryChain, toDistribution, type ChainSettings } from './chain';
import type { Estimator } from './emissions/emission';
import { filled, tabulate } from './matrix';
import type { Climb } from './restarts';
import type { Chain } from './types';

export interface Estimate<P> {
  chain: Chain;
  emission: P;
}

interface Point<P> {
  estimate: Estimate<P>;
  objective: number;

  occupancy: number[];
  /** Where one EM iteration leads. */
  next: Estimate<P>;
}

const STEP_GROWTH = 4;

/** Expectation-maximisation, accelerated by Varadhan and Roland's SQUAREM. An iteration is one E-step and M-step. */
export class EmClimb<P> implements Climb<Estimate<P>> {
  iterations = 0;
  gain = Infinity;
  private point: Point<P>;
  private longestStep = STEP_GROWTH;

  constructor(
    private readonly estimator: Estimator<P>,
    start: Estimate<P>,
    private readonly settings: ChainSettings & { accelerate: boolean },
  ) {
    this.point = this.evaluate(start);
  }

  get parameters(): Estimate<P> {
    return this.point.estimate;
  }

  get objective(): number {
    return this.point.objective;
  }

  flaw(): string | undefined {
    return this.estimator.flaw(this.parameters.emission, this.point.occupancy);
  }

  step(iterationsLeft: number): void {
    const from = this.point;
    let to = this.iterate(from.next);
    if (this.settings.accelerate && iterationsLeft >= 3) to = this.iterate(this.leap(from, to).next);
    const gain = Math.abs(to.objective - from.objective);
    // A step that overflowed ends the climb where it stood.
    this.gain = Number.isFinite(gain) ? gain : NaN;
    if (Number.isFinite(gain)) this.point = to;
  }

  /** Extrapolates along two EM steps, and keeps the result only if it is higher than the first of them. */
  private leap(from: Point<P>, middle: Point<P>): Point<P> {
    const [start, first, second] = [this.encode(from.estimate), this.encode(middle.estimate), this.encode(middle.next)];
    let moved = 0;
    let curved = 0;
    for (let index = 0; index < start.length; index++) {
      first[index] -= start[index];
      second[index] -= start[index] + 2 * first[index];
      moved += first[index] ** 2;
      curved += second[index] ** 2;
    }
    const length = Math.min(Math.sqrt(moved / curved), this.longestStep);
    if (!(length > 1)) return middle;
    for (let index = 0; index < start.length; index++) {
      start[index] += 2 * length * first[index] + length ** 2 * second[index];
    }
    const landing = this.iterate(this.decode(start));
    const higher = landing.objective >= middle.objective;
    if (!higher) this.longestStep = Math.max(2, length / 2);
    else if (length === this.longestStep) this.longestStep *= STEP_GROWTH;
    return higher ? landing : middle;
  }

  private iterate(estimate: Estimate<P>): Point<P> {
    this.iterations++;
    return this.evaluate(estimate);
  }

  private evaluate(estimate: Estimate<P>): Point<P> {
    const { estimator, settings } = this;
    const { chain, emission } = estimate;
    estimator.writeLikelihoods(emission);
    const expectation = estimator.trellis.expect(chain);

    return {
      estimate,
      objective: expectation.logLikelihood + chainLogPrior(chain, settings) + (estimator.logPrior?.(emission) ?? 0),
      occupancy: expectation.occupancy,
      next: { chain: reestimateChain(chain, expectation, settings), emission: estimator.reestimate(emission) },
    };
  }

  private encode({ chain, emission }: Estimate<P>): number[] {
    const vector: number[] = [];
    for (const row of chain.transitions) encodeDistribution(row, vector);
    if (this.settings.start === 'estimated') encodeDistribution(chain.initial, vector);
    this.estimator.encode(emission, vector);
    return vector;
  }

  private decode(vector: number[]): Estimate<P> {
    const { states } = this.estimator.trellis;
    let index = 0;
    const read = (): number => vector[index++];
    const transitions = tabulate(states, () => decodeDistribution(states, read));
    const chain =
      this.settings.start === 'estimated'
        ? { transitions, initial: decodeDistribution(states, read) }
        : stationaryChain(transitions);
    return { chain, emission: this.estimator.decode(read) };
  }
}

/** As square roots, so that any extrapolation is a distribution again. */
export function encodeDistribution(probabilities: number[], vector: number[]): void {
  for (const probability of probabilities) vector.push(Math.sqrt(probability));
}

export function decodeDistribution(length: number, read: () => number): number[] {
  const weights = filled(length, 0);
  for (let index = 0; index < length; index++) weights[index] = read() ** 2;
  return toDistribution(weights);
}
