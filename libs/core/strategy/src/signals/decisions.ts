import { formatDay, parseDay, type Day, type Decision } from '@leadline/domain';
import type { Prediction } from '../predictions';

/** A decision as it is scored. */
export type ScoredDecision<Made extends Decision = Decision> = Made & {
  /** Set in the live record, where a signal cannot be traded before it was published. */
  fillsFrom?: Day;
};

/** The first day whose close may fill the decision. Every trade and every traded outcome starts from this. */
export function firstFillDay({ asOf, fillsFrom = -Infinity }: ScoredDecision): Day {
  return Math.max(parseDay(asOf) + 1, fillsFrom);
}

/** Whether an outcome came out between a live signal's date and its publication, so that forecasting it took no skill. */
export function cameBeforePublication(
  { asOf, fillsFrom = -Infinity }: Pick<ScoredDecision, 'asOf' | 'fillsFrom'>,
  released: Day,
): boolean {
  return released > parseDay(asOf) && released < fillsFrom;
}

/** A forecast is scored as first published. Only trading follows corrections. */
export function withoutCorrections<Made extends Pick<Decision, 'asOf'>>(decisions: Made[]): Made[] {
  return decisions.filter(({ asOf }, at) => at === 0 || asOf !== decisions[at - 1].asOf);
}

export function asOfAndPeriod({ date, period }: Prediction): Pick<Decision, 'asOf' | 'period'> {
  return { asOf: formatDay(date), period: formatDay(period) };
}

export function decisionDays(decisions: Pick<Decision, 'asOf'>[]): Day[] {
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

/** A baseline of `evaluate.baselines` never displaces a default one, even when it has the same name. */
export function joinBaselines<Baseline>(
  defaults: Record<string, Baseline>,
  declared: Record<string, Baseline>,
): Record<string, Baseline> {
  const isTaken = (name: string): boolean => name === 'strategy' || Object.hasOwn(defaults, name);
  const renamed = Object.entries(declared).map(
    ([name, baseline]) => [isTaken(name) ? `${name} (declared)` : name, baseline] as const,
  );
  return { ...defaults, ...Object.fromEntries(renamed) };
}
