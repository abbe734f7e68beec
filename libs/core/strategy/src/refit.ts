import type { Day, NetworkSettings, RegimeSettings } from '@leadline/domain';
import type { FeatureSet } from './features';
import type { Draft } from './network/search-step';
import { selectInputs } from './network/selection';
import { trainingSetOf } from './network/training-set';
import { programOf, type Setup } from './program';
import { fitRegime, type RegimeFit } from './regime/fit';
import { viewsOn } from './regime/probabilities';
import { predictSegment, type Fits, type Predictions } from './predictions';
import { isUnfit, orUnfit, type Unfit } from './unfit';

/** A segment's dates, and the models that it has so far. */
export interface Refit extends Fits {
  dates: Day[];
}

export function fitRegimes(
  setup: Setup,
  settings: RegimeSettings,
  features: FeatureSet,
  refitDates: Day[],
): (RegimeFit | Unfit)[] {
  const program = programOf(setup);
  return viewsOn(features, refitDates).map((view) => orUnfit(() => fitRegime(setup.strategy, settings, program, view)));
}

export function draftNetworks(
  setup: Setup,
  settings: NetworkSettings,
  features: FeatureSet,
  refits: Refit[],
): (Draft | Unfit)[] {
  return refits.map(({ dates: [date], regime }) => {
    if (isUnfit(regime)) return regime;
    return orUnfit(() => {
      const set = trainingSetOf(setup, settings, viewsOn(features, [date], regime)[0]);
      return { set, settings: { ...settings, inputs: selectInputs(set, settings.select) }, trials: [] };
    });
  });
}

export function predictSegments(setup: Setup, features: FeatureSet, refits: Refit[]): Predictions[] {
  return refits.map(({ dates, ...fits }) => predictSegment(setup, features, dates, fits));
}
