import { firstDayOf, Refusal, Waiting, type Day } from '@leadline/domain';
import { compileStrategy, type ResolvedStrategy } from './compiled-strategy';
import type { FeatureView } from './feature-view';
import { mapFrames, type FeatureSet } from './features';
import { stepsOf } from './models/network/design';
import { predictRows, type NetworkFit } from './models/network/ensemble';
import { readInputs } from './models/network/training-set';
import type { RegimeFit } from './models/regime/fit';
import { mapViews, stateInput } from './models/regime/probabilities';
import { createTarget } from './targets/registry';
import { isUnfit, orUnfit, type Unfit } from './unfit';

/** What the models said on one date. A signal rule turns it into a decision. */
export interface Prediction {
  date: Day;
  period: Day;
  /** The names of the states or assets that `values` are for; empty for a single value. */
  names: string[];
  values: number[];
  /** The same from each ensemble member alone. */
  bySeed: number[][];
  price?: number;
  /** The last known value of the feature that a `value` or `next` target forecasts. */
  last?: number;
}

export interface Fits {
  regime?: RegimeFit | Unfit;
  network?: NetworkFit | Unfit;
}

export interface Predictions {
  made: Prediction[];
  missed: [date: Day, reason: string][];
  warnings: string[];
}

export function predictSegment(
  setup: ResolvedStrategy,
  features: FeatureSet,
  dates: Day[],
  { regime, network }: Fits,
): Predictions {
  const predictions: Predictions = { made: [], missed: [], warnings: [] };
  if (isUnfit(regime) || isUnfit(network)) {
    const reason = [regime, network].find(isUnfit)?.reason ?? '';
    return { ...predictions, missed: dates.map((date) => [date, features.blocked.get(date) ?? reason]) };
  }
  const answer = (view: FeatureView): Prediction | Unfit => {
    const reason = features.blocked.get(view.date);
    return reason === undefined ? orUnfit(() => predictOn(setup, view, regime, network)) : { reason };
  };
  mapFrames(features, dates, (frame) => mapViews(frame, regime, answer)).forEach((prediction, at) => {
    if (isUnfit(prediction)) predictions.missed.push([dates[at], prediction.reason]);
    else predictions.made.push(prediction);
  });
  predictions.warnings.push(...(regime?.hmm.warnings ?? []));
  if (regime?.hmm.status === 'out-of-iterations')
    predictions.warnings.push('the regime model ran out of iterations before it converged');
  if (network?.diverged) predictions.warnings.push('a member of the ensemble diverged and was left out');
  return predictions;
}

export function predictOn(
  setup: ResolvedStrategy,
  view: FeatureView,
  regime?: RegimeFit,
  network?: NetworkFit,
): Prediction {
  if (network) return askNetwork(setup, view, network);
  const names = regime?.states ?? [];
  const columns = names.map((state) => view.column(stateInput(state)));
  const { periods, frequency } = columns[0];
  const last = periods.length - 1;
  if (last < 0) throw new Refusal('the regime inputs have no values');
  return {
    date: view.date,
    period: firstDayOf(periods[last], frequency),
    names,
    values: columns.map(({ values }) => values[last]),
    bySeed: [],
  };
}

function askNetwork(setup: ResolvedStrategy, view: FeatureView, fit: NetworkFit): Prediction {
  const { settings, assets, optional } = fit;
  const steps = stepsOf(settings);
  const {
    days,
    period,
    price,
    absent = [],
  } = createTarget(settings.target, compileStrategy(setup).targetScope).question(view, assets, steps);
  if (days.length < steps) throw new Waiting(`too little history for ${steps} steps`);
  const inputs = readInputs(view, settings.inputs, assets, days);
  const listed = <Item>(byAsset: Item[]): Item[] => byAsset.filter((_, at) => !absent.includes(assets[at] ?? ''));
  for (const [name, columns] of inputs) {
    if (!optional.includes(name) && listed(columns).some((column) => Number.isNaN(column[steps - 1])))
      throw new Refusal(`the input ${name} has no recent value`);
  }
  const [{ values, bySeed }] = predictRows(fit, inputs, steps, Int32Array.of(steps - 1));
  if (!values.every(Number.isFinite)) throw new Refusal('the network gave no finite answer');
  return {
    date: view.date,
    period,
    price,
    names: listed(assets).filter((asset) => asset !== undefined),
    values: listed(values),
    bySeed: bySeed.map(listed),
  };
}
