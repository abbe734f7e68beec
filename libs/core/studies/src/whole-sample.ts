import { parseDay, Refusal, type Day } from '@leadline/domain';
import {
  compileStrategy,
  computeFeatures,
  createTarget,
  fitRegimes,
  isUnfit,
  predictRows,
  trainingSetOf,
  viewsOn,
  type FeatureView,
  type NetworkFit,
  type NetworkSettings,
  type RegimeFit,
  type TrainingSet,
  type Unfit,
} from '@leadline/strategy';
import type { Material } from './protocol';

/** Inclusive dates. */
export type Span = readonly [from: string, to: string];

export function isWithin([from, to]: Span): (day: Day) => boolean {
  const [first, last] = [parseDay(from), parseDay(to)];
  return (day) => day >= first && day <= last;
}

export function fitted<Fit extends object>(fit: Fit | Unfit): Fit {
  if (isUnfit(fit)) throw new Refusal(fit.reason);
  return fit;
}

/** The strategy's columns as last revised, and its regime model fitted to all of them. */
export function wholeSample({ setup, histories, date }: Material): { view: FeatureView; regime?: RegimeFit } {
  const features = computeFeatures(setup, histories, [date]);
  const settings = setup.strategy.regime;
  const regime = settings && fitted(fitRegimes(setup, settings, features, [date])[0]);
  return { view: viewsOn(features, [date], regime)[0], regime };
}

/** Every row with a known outcome, all in `set.training`, for a protocol to split its own way. */
export function unsplitRows(
  { setup }: Material,
  settings: NetworkSettings,
  view: FeatureView,
): { set: TrainingSet; days: Int32Array } {
  const set = trainingSetOf(setup, { ...settings, validation: 0, window: undefined }, view);
  return {
    set,
    days: createTarget(settings.target, compileStrategy(setup).targetScope).outcomes(view, set.assets).days,
  };
}

/** By row, then by asset. */
export function predictionsOf(fit: NetworkFit, set: TrainingSet, rows: Int32Array): number[][] {
  return predictRows(fit, set.inputs, set.targets[0].length, rows).map(({ values }) => values);
}
