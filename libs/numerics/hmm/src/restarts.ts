import { Refusal } from '@leadline/domain';
import type { Settings } from './settings';

/** An ascent from one start, which can be paused and taken up again. */
export interface Climb<Parameters> {
  readonly parameters: Parameters;
  /** Log-likelihood plus log-prior. */
  readonly objective: number;
  readonly iterations: number;
  /** What the last step added to the objective, in absolute value. NaN when rounding or overflow ended the climb. */
  readonly gain: number;
  /** Takes one step, of no more than this many iterations. */
  step(iterationsLeft: number): void;
  /** Why the present parameters are degenerate, if they are. */
  flaw(): string | undefined;
}

/**
 * Each round climbs until a step gains less than `gain` per row, or to `iterations` for each state after the first, since
 * more states take longer to sort themselves out. Then the worse half is set aside.
 */
const ROUNDS = [
  { gain: 1e-4, iterations: 9 },
  { gain: 1e-5, iterations: 27 },
  { gain: 1e-6, iterations: 81 },
];

/** The best sound climb, taken to its end. Those set aside are taken up again only if the leaders turn out degenerate. */
export function race<P>(climbs: Climb<P>[], rows: number, { states, tolerance, maxIterations }: Settings): Climb<P> {
  let leaders = climbs;
  for (const { gain, iterations } of ROUNDS) {
    if (leaders.length === 1) break;
    const limit = Math.min(iterations * Math.max(1, states - 1), maxIterations);
    for (const climb of leaders) advance(climb, Math.max(tolerance, gain * rows), limit);
    leaders = distinct(rank(leaders), gain * rows).slice(0, Math.ceil(leaders.length / 2));
  }
  for (const climb of leaders) advance(climb, tolerance, maxIterations);
  const [best] = rank(leaders);
  if (isSound(best)) return best;
  for (const climb of rank(climbs)) {
    advance(climb, tolerance, maxIterations);
    if (isSound(climb)) return climb;
  }
  const [fallback] = rank(climbs);
  if (!Number.isFinite(fallback.objective))
    throw new Refusal('The values span too wide a range to be fitted. Clip them.');
  return fallback;
}

function advance(climb: Climb<unknown>, tolerance: number, iterations: number): void {
  while (climb.iterations < iterations && climb.gain >= tolerance) climb.step(iterations - climb.iterations);
}

/** Climbs that have levelled off at the height of a better one are on the same summit. */
function distinct<P>(ranked: Climb<P>[], gain: number): Climb<P>[] {
  return ranked.filter(
    (climb, place) =>
      place === 0 || climb.gain >= gain || Math.abs(ranked[place - 1].objective - climb.objective) > gain / 100,
  );
}

function isSound(climb: Climb<unknown>): boolean {
  return !Number.isNaN(climb.gain) && Number.isFinite(climb.objective) && climb.flaw() === undefined;
}

/** A collapsed state has the highest likelihood of all, so soundness comes first. */
function rank<P>(climbs: Climb<P>[]): Climb<P>[] {
  return climbs
    .map((climb) => ({ climb, sound: Number(isSound(climb)), height: climb.objective || -Infinity }))
    .sort((a, b) => b.sound - a.sound || b.height - a.height)
    .map(({ climb }) => climb);
}
