import { Refusal, Waiting } from '@leadline/domain';
import { mean } from '@leadline/evaluation';
import { filter, fitHmm, sequentialTest, type FitOptions, type HmmFit, type Observations } from '@leadline/hmm';
import type { Table } from '@leadline/series';
import type { FeatureView } from '../../feature-view';
import { deriveSeed } from '../../hash';
import { isUnfit, orUnfit } from '../../unfit';
import type { Model } from '../model';
import { presentIn } from '../scaling';
import { findBest, describeChoice, expandGrid, HELD_OUT_SHARE, type Trial } from '../search';
import { stateNames, type RegimeSearchStep, type RegimeSettings } from './schema';
import { fitEncoding, encodeObservations, regimeTable, type RegimeEncoding } from './table';

export interface RegimeFit {
  encoding: RegimeEncoding;
  states: string[];
  hmm: HmmFit;
  trials: Trial[];
}

/** An optional input joins the model once it has this many values. */
export const OPTIONAL_INPUT_ROWS = 24;
const TEST_ERRORS = { alpha: 0.05, beta: 0.05 };

export type RegimeModel = Model<RegimeSettings, RegimeSearchStep>;

export function fitRegime(model: RegimeModel, view: FeatureView): RegimeFit {
  const { name, settings, optional } = model;
  const inputs = settings.inputs.filter(
    (input) => !optional.includes(input) || view.column(input).periods.length >= OPTIONAL_INPUT_ROWS,
  );
  const required = [...inputs.keys()].filter((at) => !optional.includes(inputs[at]));
  const whole = regimeTable(view, inputs, -Infinity);
  // The history begins when every required input has.
  const starts = whole.columns.map((column) => column.findIndex((value) => !Number.isNaN(value)));
  const table = regimeTable(view, inputs, whole.periods[Math.max(0, ...required.map((at) => starts[at]))]);
  const countRows = ({ columns }: Table, at: number): number => presentIn(columns[at]).length;
  if (
    table.periods.length < settings.minimumRows ||
    required.some((at) => countRows(table, at) < settings.minimumRows)
  ) {
    // Cutting to a common start shortens every input, so the one to name is the shortest before that.
    const shortest = required.toSorted((a, b) => countRows(whole, a) - countRows(whole, b)).at(0);
    const what = shortest === undefined ? 'its inputs' : inputs[shortest];
    throw new Waiting(
      `too little history: the ${name} model needs ${settings.minimumRows} rows of ${what} (${name}.minimumRows)`,
    );
  }

  const encoding = fitEncoding(table, inputs, settings);
  const seed = deriveSeed(model, view.date);
  const trials: Trial[] = [];
  let chosen = settings;
  if (model.search.length > 0) {
    const cut = Math.round(table.periods.length * (1 - HELD_OUT_SHARE));
    const early = {
      ...table,
      periods: table.periods.subarray(0, cut),
      columns: table.columns.map((column) => column.subarray(0, cut)),
    };
    const innerEncoding = fitEncoding(early, inputs, settings);
    const split = { training: encodeObservations(early, innerEncoding), all: encodeObservations(table, innerEncoding) };
    chosen = searchSettings(model, split, seed, trials);
  }
  const hmm = fitHmm(encodeObservations(table, encoding), toFitOptions(chosen, seed));
  if (hmm.status === 'degenerate')
    throw new Refusal(`the ${name} model is degenerate: ${hmm.reason ?? 'no reason given'}`);
  return { encoding, states: stateNames(chosen), hmm, trials };
}

export function toFitOptions(settings: RegimeSettings, seed: number): FitOptions {
  const { emission, covariance, order, factor, persistence, start, accelerate, restarts, bins } = settings;
  const symbols = emission === 'categorical' ? bins : undefined;
  return {
    states: stateNames(settings).length,
    emission,
    covariance,
    symbols,
    order,
    factor,
    persistence,
    start,
    accelerate,
    restarts,
    seed,
  };
}

/** Fits each candidate on the early rows, and compares their one-step predictions of the rest. */
function searchSettings(
  { search, regimeTest, settings }: RegimeModel,
  split: { training: Observations; all: Observations },
  seed: number,
  trials: Trial[],
): RegimeSettings {
  const heldOutLikelihoods = (candidate: RegimeSettings): Float64Array | undefined => {
    const fit = orUnfit(() => ({ hmm: fitHmm(split.training, toFitOptions(candidate, seed)) }));
    if (isUnfit(fit) || fit.hmm.status === 'degenerate') return undefined;
    return filter(fit.hmm.model, split.all).predictive.subarray(split.training.rows);
  };
  return search.reduce<RegimeSettings>((current, choices, step) => {
    const grid = expandGrid(choices);
    const likelihoods = grid.map((choice) => heldOutLikelihoods({ ...current, ...choice }));
    const losses = likelihoods.map((rows) => (rows ? -mean(rows) : null));
    const best = regimeTest === 'sequential' ? lastStanding(likelihoods) : findBest(losses);
    trials.push(
      ...grid.map((choice, at) => ({ step, settings: describeChoice(choice), loss: losses[at], chosen: at === best })),
    );
    return { ...current, ...grid[best] };
  }, settings);
}

/** Each candidate challenges the one standing, which stays unless Wald's test rejects it. */
function lastStanding(likelihoods: (Float64Array | undefined)[]): number {
  return likelihoods.reduce((standing, challenger, at) => {
    const holder = likelihoods[standing];
    return challenger && (!holder || sequentialTest(holder, challenger, TEST_ERRORS).winner === 'second')
      ? at
      : standing;
  }, -1);
}
