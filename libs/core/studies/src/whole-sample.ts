import { parseDay, Refusal, type Day } from '@leadline/domain';
import {
  buildTrainingSet,
  CompiledStrategy,
  compileStrategy,
  computeFeatures,
  createTarget,
  fitModel,
  isUnfit,
  modelKindName,
  ModelViews,
  predictRows,
  type FeatureView,
  type Model,
  type NetworkFit,
  type NetworkSearchStep,
  type NetworkSettings,
  type RegimeFit,
  type RegimeModel,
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

export type NetworkModel = Model<NetworkSettings, NetworkSearchStep>;

/** The strategy's first regime model and first network, with the search that the file holds even if it is off. */
export function findModels({ setup: { strategy, assets } }: Material): {
  regime?: RegimeModel;
  network?: NetworkModel;
} {
  const { models } = new CompiledStrategy({ ...strategy, search: { ...strategy.search, enabled: true } }, assets);
  const find = (kind: string): Model | undefined => models.find(({ settings }) => modelKindName(settings) === kind);
  return { regime: find('regime') as RegimeModel | undefined, network: find('network') as NetworkModel | undefined };
}

/** What one of the strategy's models reads, as last revised, and its regime model fitted to all of that. */
export function wholeSample(material: Material, reader: string): { view: FeatureView; regime?: RegimeFit } {
  const { setup, histories, date } = material;
  const features = computeFeatures(setup, histories, [date]);
  const name = findModels(material).regime?.name;
  const fits = new Map<string, object>();
  if (name !== undefined) fits.set(name, fitted(fitModel(features, name, [{ dates: [date], fits }], new Map())[0]));
  const [view] = new ModelViews(features, new Map()).map(
    compileStrategy(setup).model(reader),
    fits,
    [date],
    (each) => each,
  );
  return { view, regime: fits.get(name ?? '') as RegimeFit | undefined };
}

/** Every row with a known outcome, all in `set.training`, for a protocol to split its own way. */
export function unsplitRows(model: NetworkModel, view: FeatureView): { set: TrainingSet; days: Int32Array } {
  const { settings, scope } = model;
  const set = buildTrainingSet({ ...model, settings: { ...settings, window: undefined } }, view, 0);
  return { set, days: createTarget(settings.target, scope).outcomes(view, set.assets).days };
}

/** By row, then by asset. */
export function predictAll(fit: NetworkFit, set: TrainingSet, rows: Int32Array): number[][] {
  return predictRows(fit, set.inputs, set.targets[0].length, rows).map(({ values }) => values);
}
