import { formatDay, parseDay, type Day, type Decision, type Exhibit, type Scores } from '@leadline/domain';
import type { EdgeTest } from '@leadline/evaluation';
import type { Prediction } from '../predictions';
import type { Unfit } from '../unfit';

/** How decisions turned out. */
export interface Scoring {
  scores: Scores;
  baselines: Record<string, Scores>;
  /** The key in `scores` on which the edge is judged, and its value for each outcome. */
  contest: Omit<EdgeTest, 'variants'> & { score: string };
  exhibits(): Record<string, Exhibit>;
}

/** One type of signal: how predictions become decisions, and how those are scored. */
export interface Rule<Made extends Decision = Decision> {
  /** One for each prediction, in date order. None may depend on a later one. */
  decide(predictions: Prediction[]): (Made | Unfit)[];
  /** Nothing while no outcome is known. */
  score(decisions: Made[]): Scoring | undefined;
}

export function datesOf({ date, period }: Prediction): Pick<Decision, 'asOf' | 'period'> {
  return { asOf: formatDay(date), period: formatDay(period) };
}

export function daysOf(decisions: Pick<Decision, 'asOf'>[]): Day[] {
  return decisions.map(({ asOf }) => parseDay(asOf));
}

export function byName(names: string[], values: number[]): Record<string, number> {
  return Object.fromEntries(names.map((name, at) => [name, values[at]]));
}

export function mapValues<From, To>(record: Record<string, From>, map: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, map(value)]));
}

/** The first decision about each period: later ones had more to go on. */
export function firstOfEachPeriod<Made extends Decision>(decisions: Made[]): Made[] {
  return decisions.filter(({ period }, at) => at === 0 || period !== decisions[at - 1].period);
}
