import type { Day } from '@leadline/domain';
import type { Histories } from '@leadline/series';
import { compileStrategy, type ResolvedStrategy } from '../compiled-strategy';
import { computeFeatures } from '../features';
import type { Fits, ModelOutputs, Predictions } from '../predictions';
import { predictModel } from './refit';

/** What a strategy's models said on each decision date, and the data behind it. */
export interface ModelWalk {
  setup: ResolvedStrategy;
  histories: Histories;
  /** The decision dates, by refit. */
  dates: Day[][];
  outputs: ModelOutputs;
}

/**
 * The walk up to a date, on which these fits predict anew from the walk's histories. With other histories in the walk,
 * this gives what a decision would have been on other data. The date need not be a scheduled one.
 */
export function redoDate<Walk extends ModelWalk>(walk: Walk, date: Day, fits: Fits): Walk {
  const { setup, histories } = walk;
  const dates = walk.dates.map((group) => group.filter((day) => day < date)).filter((group) => group.length > 0);
  const before = ({ made, missed, warnings }: Predictions): Predictions => ({
    made: made.filter((prediction) => prediction.date < date),
    missed: missed.filter(([day]) => day < date),
    warnings,
  });
  const outputs = new Map<string, Predictions[]>();
  const features = computeFeatures(setup, histories, [date]);
  for (const { name } of compileStrategy(setup).models) {
    const earlier = (walk.outputs.get(name) ?? []).slice(0, dates.length).map(before);
    outputs.set(name, [...earlier, ...predictModel(features, name, [{ dates: [date], fits }], outputs)]);
  }
  return { ...walk, dates: [...dates, [date]], outputs };
}
