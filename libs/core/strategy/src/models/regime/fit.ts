import { Refusal, Waiting } from '@leadline/domain';
import { mean } from '@leadline/evaluation';
import { filter, fitHmm, sequentialTest, type FitOptions, type HmmFit, type Observations } from '@leadline/hmm';
import type { CompiledStrategy } from '../../compiled-strategy';
import type { FeatureView } from '../../feature-view';
import { seedFor } from '../../hash';
import { presentIn } from '../../scaling';
import type { Strategy } from '../../schema';
import { bestOf, describeChoice, gridOf, type Trial } from '../../search';
import { isUnfit, orUnfit } from '../../unfit';
import { stateNames, type RegimeSettings } from './schema';
import { fitEncoding, observationsOf, regimeTable, type RegimeEncoding } from './table';

export interface RegimeFit {
  encoding: RegimeEncoding;
  states: string[];
  hmm: HmmFit;
  trials: Trial[];
}

/** An optional input joins the model once it has this many values. */
export const OPTIONAL_INPUT_ROWS = 24;
const HELD_OUT_SHARE = 0.2;
const TEST_ERRORS = { alpha: 0.05, beta: 0.05 };

export function fitRegime(
  strategy: Strategy,
  settings: RegimeSettings,
  compiled: CompiledStrategy,
  view: FeatureView,
): RegimeFit {
  const inputs = settings.inputs.filter(
    (input) => !compiled.isOptional(input) || view.column(input).periods.length >= OPTIONAL_INPUT_ROWS,
  );
  const whole = regimeTable(view, inputs, -Infinity);
  // The history begins when every required input has.
  const starts = whole.columns.map((column) => column.findIndex((value) => !Number.isNaN(value)));
  const first = Math.max(0, ...starts.filter((_, at) => !compiled.isOptional(inputs[at])));
  const table = regimeTable(view, inputs, whole.periods[first]);
  const short = inputs.find(
    (input, at) => !compiled.isOptional(input) && presentIn(table.columns[at]).length < settings.minimumRows,
  );
  if (short !== undefined || table.periods.length < settings.minimumRows) {
    throw new Waiting(
      `too little history: the regime model needs ${settings.minimumRows} rows of ${short ?? 'its inputs'} (regime.minimumRows)`,
    );
  }

  const encoding = fitEncoding(table, inputs, settings);
  const seed = seedFor(strategy, view.date, 'regime');
  const trials: Trial[] = [];
  let chosen = settings;
  if (strategy.search.enabled && strategy.search.regime.length > 0) {
    const cut = Math.round(table.periods.length * (1 - HELD_OUT_SHARE));
    const early = {
      ...table,
      periods: table.periods.subarray(0, cut),
      columns: table.columns.map((column) => column.subarray(0, cut)),
    };
    const innerEncoding = fitEncoding(early, inputs, settings);
    const split = { training: observationsOf(early, innerEncoding), all: observationsOf(table, innerEncoding) };
    chosen = searchSettings(strategy, settings, split, seed, trials);
  }
  const hmm = fitHmm(observationsOf(table, encoding), fitOptionsOf(chosen, seed));
  if (hmm.status === 'degenerate')
    throw new Refusal(`the regime model is degenerate: ${hmm.reason ?? 'no reason given'}`);
  return { encoding, states: stateNames(chosen), hmm, trials };
}

export function fitOptionsOf(settings: RegimeSettings, seed: number): FitOptions {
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
  { search }: Strategy,
  settings: RegimeSettings,
  split: { training: Observations; all: Observations },
  seed: number,
  trials: Trial[],
): RegimeSettings {
  const heldOutLikelihoods = (candidate: RegimeSettings): Float64Array | undefined => {
    const fit = orUnfit(() => ({ hmm: fitHmm(split.training, fitOptionsOf(candidate, seed)) }));
    if (isUnfit(fit) || fit.hmm.status === 'degenerate') return undefined;
    return filter(fit.hmm.model, split.all).predictive.subarray(split.training.rows);
  };
  return search.regime.reduce<RegimeSettings>((current, choices, step) => {
    const grid = gridOf(choices);
    const likelihoods = grid.map((choice) => heldOutLikelihoods({ ...current, ...choice }));
    const losses = likelihoods.map((rows) => (rows ? -mean(rows) : null));
    const best = search.regimeTest === 'sequential' ? lastStanding(likelihoods) : bestOf(losses);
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
