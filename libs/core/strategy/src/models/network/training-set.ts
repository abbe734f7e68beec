import { Waiting, type Day } from '@leadline/domain';
import { valueOn } from '@leadline/series';
import { compileStrategy, REGIME, type ResolvedStrategy } from '../../compiled-strategy';
import type { FeatureView } from '../../feature-view';
import { presentIn } from '../../scaling';
import { createTarget } from '../../targets/registry';
import type { NetworkSettings } from './schema';

/** Input values by name, then by asset, then by row. NaN is missing. */
export type Inputs = Map<string, Float64Array[]>;

/** All that a network may learn from on one refit date. */
export interface TrainingSet {
  refit: Day;
  assets: (string | undefined)[];
  inputs: Inputs;
  /** Inputs that count as their centre when they are missing. */
  optional: string[];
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

/** Spells out `regime` as one input for each state. */
export function expandInputs(inputs: string[], available: Iterable<string>): string[] {
  const states = [...available].filter((name) => name.startsWith(`${REGIME}.`));
  return inputs.flatMap((input) => (input === REGIME ? states : input));
}

export function trainingSetOf(
  setup: ResolvedStrategy,
  settings: NetworkSettings,
  view: FeatureView,
  assets = createTarget(settings.target, compileStrategy(setup).targetScope).universe(view),
): TrainingSet {
  const compiled = compileStrategy(setup);
  const { days, values, released } = createTarget(settings.target, compileStrategy(setup).targetScope).outcomes(
    view,
    assets,
  );
  const inputs = readInputs(view, expandInputs(settings.inputs, view.columns.keys()), assets, days);
  const optional = [...inputs.keys()].filter((name) => compiled.isOptional(name));

  const required = [...inputs].filter(([name]) => !optional.includes(name)).map(([, columns]) => columns);
  const hasInputs = (asset: number, row: number): boolean =>
    required.every((columns) => !Number.isNaN(columns[asset][row]));
  const targets = values.map((outcomes, asset) => outcomes.map((value, row) => (hasInputs(asset, row) ? value : NaN)));
  // An asset too young for the model's inputs waits for a later refit, so that it does not stop the others.
  const ready = assets.filter((_, asset) => presentIn(targets[asset]).length >= settings.minimumRows);
  if (ready.length < assets.length && ready.length >= 2) return trainingSetOf(setup, settings, view, ready);

  const complete = Int32Array.from(days.keys()).filter((row) => assets.some((_, asset) => hasInputs(asset, row)));
  const rows = complete
    .filter((row) => targets.some((each) => !Number.isNaN(each[row])))
    .slice(-(settings.window ?? days.length));
  const cut = rows.length - Math.round(rows.length * settings.validation);
  const validation = rows.subarray(cut);
  // A training row whose outcome came out after validation began would share that outcome with it.
  const validationStart = validation.length > 0 ? days[validation[0]] : Infinity;
  const training = rows.subarray(0, cut).filter((row) => released[row] <= validationStart);
  if (training.length < settings.minimumRows || ready.length < assets.length) {
    throw new Waiting(
      `too little history: the network needs ${settings.minimumRows} training rows with every input and a known outcome (network.minimumRows)`,
    );
  }

  for (const name of optional) {
    const present = training.filter((row) => inputs.get(name)?.some((column) => !Number.isNaN(column[row])));
    if (present.length < settings.minimumRows) inputs.delete(name);
  }
  if (inputs.size === 0) throw new Waiting('too little history: none of the optional inputs has enough rows');
  return { refit: view.date, assets, inputs, optional, targets, firstRow: complete[0], training, validation };
}

/**
 * The rows on which a network for these assets trains and validates. A young asset's own network may have none in the
 * set's training part. It then splits the rows that it has in the same proportion and with the same gap.
 */
export function rowsFor(
  set: TrainingSet,
  settings: NetworkSettings,
  assets: number[],
): Pick<TrainingSet, 'training' | 'validation'> {
  const isLabelled = (row: number): boolean => assets.some((asset) => !Number.isNaN(set.targets[asset][row]));
  const [training, validation] = [set.training.filter(isLabelled), set.validation.filter(isLabelled)];
  const isYoung = training.length < Math.min(set.training.length, Math.max(settings.minimumRows, validation.length));
  if (!isYoung || validation.length === 0) return { training, validation };
  const rows = Int32Array.from([...training, ...validation]);
  const gap = set.validation[0] - set.training[set.training.length - 1] - 1;
  const cut = rows.length - Math.round(rows.length * settings.validation);
  if (cut - gap < settings.minimumRows) return { training: rows, validation: new Int32Array() };
  return { training: rows.subarray(0, cut - gap), validation: rows.subarray(cut) };
}

/** The rows' values, asset after asset. */
export function gather(columns: Float64Array[], rows: Int32Array): Float64Array {
  const values = new Float64Array(columns.length * rows.length);
  columns.forEach((column, asset) => rows.forEach((row, at) => (values[asset * rows.length + at] = column[row])));
  return values;
}
