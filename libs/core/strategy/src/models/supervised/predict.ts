import { Refusal, Waiting } from '@leadline/domain';
import type { FeatureView } from '../../feature-view';
import type { Prediction } from '../../predictions';
import { createTarget } from '../../targets/registry';
import type { Model } from '../model';
import type { SupervisedSettings } from './schema';
import { readInputs, type Inputs, type TrainingSet } from './training-set';

/** What a fit reads on a decision date. */
interface Reading extends Pick<TrainingSet, 'assets' | 'optional'> {
  inputs: string[];
  /** The rows that lead up to the date. */
  steps: number;
}

/** Poses the target's question on the view's date. `answer` gives what the model learnt, for each of the fit's assets. */
export function predictTarget(
  { name, settings, scope }: Model<SupervisedSettings, unknown>,
  { assets, optional, inputs: names, steps }: Reading,
  view: FeatureView,
  answer: (inputs: Inputs) => Pick<Prediction, 'values' | 'bySeed'>,
): Prediction {
  const target = createTarget(settings.target, scope);
  const { days, period, last, absent = [] } = target.question(view, assets, steps);
  if (days.length < steps) throw new Waiting(`too little history for ${steps} steps`);
  const inputs = readInputs(view, names, assets, days);
  const listed = <Item>(byAsset: Item[]): Item[] => byAsset.filter((_, at) => !absent.includes(assets[at] ?? ''));
  for (const [input, columns] of inputs) {
    if (!optional.includes(input) && listed(columns).some((column) => Number.isNaN(column[steps - 1])))
      throw new Refusal(`the input ${input} has no recent value`);
  }

  const toLevels = (learnt: number[]): number[] =>
    listed(learnt).map((value) => target.change?.toLevel(value, last ?? NaN) ?? value);
  const { values, bySeed } = answer(inputs);
  const levels = toLevels(values);
  if (!levels.every(Number.isFinite)) throw new Refusal(`the model ${name} gave no finite answer`);
  return {
    date: view.date,
    period,
    last,
    names: listed(assets).filter((asset) => asset !== undefined),
    values: levels,
    bySeed: bySeed.map(toLevels),
  };
}
