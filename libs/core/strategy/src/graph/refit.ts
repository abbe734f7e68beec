import type { Day } from '@leadline/domain';
import { compileStrategy, type CompiledStrategy } from '../compiled-strategy';
import type { FeatureSet } from '../features';
import type { Model } from '../models/model';
import { modelKind } from '../models/registry';
import type { Fits, ModelOutputs, Predictions } from '../predictions';
import { isUnfit, orUnfit, type Unfit } from '../unfit';
import { ModelViews } from './model-views';

/** A refit's dates, the first being the refit date, and the models that it has so far. */
export interface Refit {
  dates: Day[];
  fits: Fits;
}

/** Why the model, or one whose states it rests on, has no fit. */
function findUnfit(compiled: CompiledStrategy, model: Model, fits: Fits): Unfit | undefined {
  return [...compiled.ancestorsOf(model), model].map(({ name }) => fits.get(name)).find(isUnfit);
}

/** One model's fit on each refit date or, where its kind trains in populations, the draft of one. */
export function fitModel(features: FeatureSet, name: string, refits: Refit[], outputs: ModelOutputs): object[] {
  const compiled = compileStrategy(features.setup);
  const model = compiled.model(name);
  const views = new ModelViews(features, outputs);
  return refits.map(
    ({ dates: [date], fits }) =>
      findUnfit(compiled, model, fits) ??
      views.map(model, fits, [date], (view) => orUnfit(() => modelKind(model.settings).fit(model, view)))[0],
  );
}

/** One model's predictions on each refit's dates. A date that one of its parents missed is missed for the same reason. */
export function predictModel(
  features: FeatureSet,
  name: string,
  refits: Refit[],
  outputs: ModelOutputs,
): Predictions[] {
  const compiled = compileStrategy(features.setup);
  const model = compiled.model(name);
  const kind = modelKind(model.settings);
  const views = new ModelViews(features, outputs);
  const missedAbove = new Map(
    compiled.walkedAncestorsOf(model).flatMap((each) => (outputs.get(each.name) ?? []).flatMap(({ missed }) => missed)),
  );
  return refits.map(({ dates, fits }) => {
    const [fit, why] = [fits.get(name), findUnfit(compiled, model, fits)];
    if (why) return { made: [], missed: dates.map((date) => [date, missedAbove.get(date) ?? why]), warnings: [] };
    if (!fit) throw new Error(`the model ${name} has not been fitted`);
    const predictions: Predictions = { made: [], missed: [], warnings: kind.warnings?.(fit) ?? [] };
    views
      .map(model, fits, dates, (view) => missedAbove.get(view.date) ?? orUnfit(() => kind.predict(model, fit, view)))
      .forEach((answer, at) => {
        if (isUnfit(answer)) predictions.missed.push([dates[at], answer]);
        else predictions.made.push(answer);
      });
    return predictions;
  });
}
