import { Waiting, type Day } from '@leadline/domain';
import { valueOn } from '@leadline/series';
import type { FeatureView } from '../../feature-view';
import type { Scale } from '../../schema-parts';
import { createTarget, targetKind } from '../../targets/registry';
import { isStateOutput, ownerOf, type Model } from '../model';
import { fitScaler, presentIn, type Scaler } from '../scaling';
import type { SupervisedSettings } from './schema';

/** Input values by name, then by asset, then by row. NaN is missing. */
export type Inputs = Map<string, Float64Array[]>;

/** All that a model may learn from on one refit date. */
export interface TrainingSet {
  refit: Day;
  assets: (string | undefined)[];
  inputs: Inputs;
  /** Inputs that count as their centre when they are missing. */
  optional: string[];
  /** What the targets are: 0 or 1, levels among the assets, or any other numbers. */
  outcome: 'binary' | 'rank' | 'number';
  /** By asset, then by row. NaN where the asset has no outcome, or lacks a required input. */
  targets: Float64Array[];
  /** The first row in which an asset has every required input. */
  firstRow: number;
  training: Int32Array;
  validation: Int32Array;
}

/** What the view's columns showed on each of the days. */
export function readInputs(
  view: FeatureView,
  names: string[],
  assets: (string | undefined)[],
  days: ArrayLike<Day>,
): Inputs {
  const read = (name: string, asset?: string): Float64Array => {
    const column = view.column(name, asset);
    const values = new Float64Array(days.length);
    for (let row = 0; row < days.length; row++) values[row] = valueOn(column, days[row]);
    return values;
  };
  return new Map(names.map((name) => [name, assets.map((asset) => read(name, asset))]));
}

/** Spells out the name of a regime model as one input for each of its states. */
export function expandInputs(inputs: string[], available: string[]): string[] {
  return inputs.flatMap((input) => {
    const states = available.filter((name) => isStateOutput(name) && ownerOf(name) === input);
    return states.length === 0 || available.includes(input) ? input : states;
  });
}

/** A state's probability stays as it is, since scaling that of a rare state would blow it up when the state occurs. */
export function fitInputScaler(input: string, values: Float64Array, scale: Scale): Scaler {
  return fitScaler(values, isStateOutput(input) ? { by: 'none' } : scale);
}

/** The rows whose outcomes were released by the view's date, with their last share held out for validation. */
export function buildTrainingSet(
  model: Model<SupervisedSettings, unknown>,
  view: FeatureView,
  validationShare: number,
  assets = createTarget(model.settings.target, model.scope).universe(view),
): TrainingSet {
  const { settings } = model;
  const { days, values, released } = createTarget(settings.target, model.scope).outcomes(view, assets);
  const inputs = readInputs(view, expandInputs(settings.inputs, [...view.columns.keys()]), assets, days);
  const optional = [...inputs.keys()].filter((name) => model.optional.includes(name));

  const required = [...inputs].filter(([name]) => !optional.includes(name)).map(([, columns]) => columns);
  const hasInputs = (asset: number, row: number): boolean =>
    required.every((columns) => !Number.isNaN(columns[asset][row]));
  const targets = values.map((outcomes, asset) => outcomes.map((value, row) => (hasInputs(asset, row) ? value : NaN)));
  // An asset too young for the model's inputs waits for a later refit, so that it does not stop the others.
  const ready = assets.filter((_, asset) => presentIn(targets[asset]).length >= settings.minimumRows);
  if (ready.length < assets.length && ready.length >= (targetKind(settings.target).fewestAssets ?? 1))
    return buildTrainingSet(model, view, validationShare, ready);

  const complete = Int32Array.from(days.keys()).filter((row) => assets.some((_, asset) => hasInputs(asset, row)));
  const rows = complete
    .filter((row) => targets.some((each) => !Number.isNaN(each[row])))
    .slice(-(settings.window ?? days.length));
  const cut = rows.length - Math.round(rows.length * validationShare);
  const validation = rows.subarray(cut);
  // A training row whose outcome came out after validation began would share that outcome with it.
  const validationStart = validation.length > 0 ? days[validation[0]] : Infinity;
  const training = rows.subarray(0, cut).filter((row) => released[row] <= validationStart);
  if (training.length < settings.minimumRows || ready.length < assets.length) {
    throw new Waiting(
      `too little history: the ${model.name} model needs ${settings.minimumRows} training rows with every input and a known outcome (${model.name}.minimumRows). The shortest is ${findShortest(inputs, optional, values)}`,
    );
  }

  for (const name of optional) {
    const present = training.filter((row) => inputs.get(name)?.some((column) => !Number.isNaN(column[row])));
    if (present.length < settings.minimumRows) inputs.delete(name);
  }
  if (inputs.size === 0) throw new Waiting('too little history: none of the optional inputs has enough rows');
  const outcome = settings.target.type === 'rank' ? 'rank' : values.every(isBinary) ? 'binary' : 'number';
  return { refit: view.date, assets, inputs, optional, outcome, targets, firstRow: complete[0], training, validation };
}

function isBinary(outcomes: Float64Array): boolean {
  return outcomes.every((outcome) => outcome === 0 || outcome === 1 || Number.isNaN(outcome));
}

/** The required input that leaves the fewest rows with an outcome or, if none loses any, the target. */
function findShortest(inputs: Inputs, optional: string[], outcomes: Float64Array[]): string {
  const countRows = (columns: Float64Array[]): number =>
    outcomes.reduce(
      (sum, own, asset) => sum + presentIn(own.map((outcome, row) => outcome + columns[asset][row])).length,
      0,
    );
  const required = [...inputs].filter(([name]) => !optional.includes(name));
  const counts = required.map(([, columns]) => countRows(columns));
  const fewest = Math.min(...counts);
  return fewest < countRows(outcomes) ? required[counts.indexOf(fewest)][0] : 'the target';
}

/** The rows' values, asset after asset. */
export function gather(columns: Float64Array[], rows: Int32Array): Float64Array {
  const values = new Float64Array(columns.length * rows.length);
  columns.forEach((column, asset) => rows.forEach((row, at) => (values[asset * rows.length + at] = column[row])));
  return values;
}
