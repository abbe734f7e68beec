import { fitLogit, fitRidge, linearScore, sigmoid, type LinearFit } from '@leadline/linear';
import type { FeatureView } from '../../feature-view';
import type { Model } from '../model';
import { scale, type Scaler } from '../scaling';
import { findBest, describeChoice, expandGrid, HELD_OUT_SHARE, type Trial } from '../search';
import { listInputChoices, selectInputs } from '../supervised/selection';
import { buildTrainingSet, fitInputScaler, gather, type Inputs, type TrainingSet } from '../supervised/training-set';
import { scoreCandidate } from '../supervised/validation';
import type { LinearSearchStep, LinearSettings } from './schema';

export type LinearModel = Model<LinearSettings, LinearSearchStep>;

/** One set of coefficients, on scaled inputs, serves all the assets. */
export interface LinearModelFit extends LinearFit, Pick<TrainingSet, 'assets' | 'optional' | 'outcome'> {
  inputs: string[];
  scalers: Scaler[];
  /** False for a logit that has no optimum. */
  converged: boolean;
  trials: Trial[];
}

export function fitLinearModel(model: LinearModel, view: FeatureView): LinearModelFit {
  const set = buildTrainingSet(model, view, 0);
  if (model.search.length === 0)
    return solve(set, { ...model.settings, inputs: selectInputs(set, model.settings.select) });
  const { settings, trials } = searchSettings(model, buildTrainingSet(model, view, HELD_OUT_SHARE));
  return { ...solve(set, settings), trials };
}

/** Fits each candidate on the early rows, and compares their errors on the rest. */
function searchSettings(model: LinearModel, set: TrainingSet): { settings: LinearSettings; trials: Trial[] } {
  let settings = { ...model.settings, inputs: selectInputs(set, model.settings.select) };
  const trials = model.search.flatMap((choices, step) => {
    const grid = expandGrid({ ...choices, inputs: listInputChoices(set, settings.inputs, choices.inputs) });
    const results = grid.map((choice) => {
      const fit = solve(set, { ...settings, ...choice });
      const predicted = Array.from(set.validation, (row) => predictRow(fit, set.inputs, row));
      return scoreCandidate(set, set.validation, predicted);
    });
    const best = findBest(results.map(({ loss }) => loss));
    settings = { ...settings, ...grid[best] };
    return grid.map((choice, at) => ({ step, settings: describeChoice(choice), ...results[at], chosen: at === best }));
  });
  return { settings, trials };
}

function solve(set: TrainingSet, { inputs, scale: scaling, l2 }: LinearSettings): LinearModelFit {
  const { assets, optional, outcome, training } = set;
  const everyTarget = gather(set.targets, training);
  const labelled = (values: Float64Array): Float64Array => values.filter((_, at) => !Number.isNaN(everyTarget[at]));
  const targets = labelled(everyTarget);
  const raw = inputs.map((input) => labelled(gather(set.inputs.get(input) ?? [], training)));
  const scalers = raw.map((values, at) => fitInputScaler(inputs[at], values, scaling));
  const columns = raw.map((values, at) => values.map((value) => scale(scalers[at], value) || 0));
  const fit =
    outcome === 'binary' ? solveLogit(columns, targets, l2) : { ...fitRidge(columns, targets, l2), converged: true };
  return { ...fit, inputs, scalers, assets, optional, outcome, trials: [] };
}

/** A window with one outcome alone has nothing to tell the two apart. It gives that outcome's rate, short of certainty. */
function solveLogit(columns: Float64Array[], outcomes: Float64Array, l2: number): ReturnType<typeof fitLogit> {
  if (outcomes.some((outcome) => outcome !== outcomes[0])) return fitLogit(columns, outcomes, l2);
  const intercept = (2 * outcomes[0] - 1) * Math.log(outcomes.length + 1);
  return { intercept, coefficients: columns.map(() => 0), converged: false };
}

/** For each asset: a number, a probability, or a level from 1. An optional input that is missing counts as its centre. */
export function predictRow(fit: LinearModelFit, inputs: Inputs, row: number): number[] {
  return fit.assets.map((_, asset) => {
    const scaled = fit.inputs.map((input, at) => scale(fit.scalers[at], inputs.get(input)?.[asset][row] ?? NaN) || 0);
    const score = linearScore(fit, scaled);
    if (fit.outcome === 'binary') return sigmoid(score);
    return fit.outcome === 'rank' ? score + 1 : score;
  });
}
