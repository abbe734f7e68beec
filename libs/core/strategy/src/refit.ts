import type { Day } from '@leadline/domain';
import { compileStrategy, type ResolvedStrategy } from './compiled-strategy';
import type { FeatureSet } from './features';
import type { NetworkSettings } from './models/network/schema';
import type { SearchState } from './models/network/search-step';
import { selectInputs } from './models/network/selection';
import { trainingSetOf } from './models/network/training-set';
import { fitRegime, type RegimeFit } from './models/regime/fit';
import { viewsOn } from './models/regime/probabilities';
import type { RegimeSettings } from './models/regime/schema';
import { predictSegment, type Fits, type Predictions } from './predictions';
import { isUnfit, orUnfit, type Unfit } from './unfit';

/** A segment's dates, and the models that it has so far. */
export interface Refit extends Fits {
  dates: Day[];
}

export function fitRegimes(
  setup: ResolvedStrategy,
  settings: RegimeSettings,
  features: FeatureSet,
  refitDates: Day[],
): (RegimeFit | Unfit)[] {
  const compiled = compileStrategy(setup);
  return viewsOn(features, refitDates).map((view) =>
    orUnfit(() => fitRegime(setup.strategy, settings, compiled, view)),
  );
}

export function draftNetworks(
  setup: ResolvedStrategy,
  settings: NetworkSettings,
  features: FeatureSet,
  refits: Refit[],
): (SearchState | Unfit)[] {
  return refits.map(({ dates: [date], regime }) => {
    if (isUnfit(regime)) return regime;
    return orUnfit(() => {
      const set = trainingSetOf(setup, settings, viewsOn(features, [date], regime)[0]);
      return { set, settings: { ...settings, inputs: selectInputs(set, settings.select) }, trials: [] };
    });
  });
}

export function predictSegments(setup: ResolvedStrategy, features: FeatureSet, refits: Refit[]): Predictions[] {
  return refits.map(({ dates, ...fits }) => predictSegment(setup, features, dates, fits));
}
