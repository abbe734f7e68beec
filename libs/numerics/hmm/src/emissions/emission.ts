import type { Random } from '@leadline/domain';
import type { Trellis } from '../trellis';

/** No variance falls below this share of the column's own. A state that reaches it has collapsed. */
export const VARIANCE_FLOOR = 1e-8;
export const LOG_TWO_PI = Math.log(2 * Math.PI);

/** One kind of emission, bound to one set of observations. */
export interface Emission<Parameters> {
  readonly trellis: Trellis;
  /** Fills the trellis with each row's likelihood in each state. */
  writeLikelihoods(parameters: Parameters): void;
}

/** What EM needs of an emission. Continuous observations are standardised. */
export interface Estimator<Parameters> extends Emission<Parameters> {
  /** The first starts follow rules; the others are random. */
  start(index: number, random: Random): { emission: Parameters; transitions: number[][] };
  /** The M-step, after the trellis has run at these parameters. */
  reestimate(parameters: Parameters): Parameters;
  logPrior?(parameters: Parameters): number;
  /** Appends the parameters in a form in which every vector is valid. */
  encode(parameters: Parameters, vector: number[]): void;
  decode(read: () => number): Parameters;
  /** Why these parameters are degenerate, given the expected number of rows in each state. */
  flaw(parameters: Parameters, occupancy: number[]): string | undefined;
}

export function thinStateFlaw(occupancy: number[], rowsNeeded: number): string | undefined {
  const least = Math.min(...occupancy);
  if (least > rowsNeeded - 0.5) return undefined;
  if (least < 0.5) return 'A state is empty. Use fewer states.';
  return (
    `A state holds only ${Math.round(least)} of the rows, and needs at least ${rowsNeeded}. ` +
    'If they are outliers, clip them or use Student-t emissions; otherwise use fewer states.'
  );
}

/** `distance` is between two states, in standard deviations. */
export function twinStatesFlaw(states: number, distance: (a: number, b: number) => number): string | undefined {
  for (let a = 0; a < states; a++) {
    for (let b = 0; b < a; b++) {
      if (distance(a, b) < 0.02)
        return 'Two states are the same, so the data cannot tell them apart. Use fewer states.';
    }
  }
  return undefined;
}
