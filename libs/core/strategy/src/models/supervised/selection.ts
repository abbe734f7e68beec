import { mean } from '@leadline/evaluation';
import type { SupervisedSettings } from './schema';
import { expandInputs, gather, type TrainingSet } from './training-set';

/** Searching combinations doubles the work with each input, so only the strongest take part. */
const MAX_COMBINED = 6;

/** Over the rows that both have; 0 if either is constant. */
export function correlation(first: Float64Array, second: Float64Array): number {
  const both = (_: number, at: number): boolean => !Number.isNaN(first[at] + second[at]);
  const [xs, ys] = [first.filter(both), second.filter(both)];
  const [meanX, meanY] = [mean(xs), mean(ys)];
  let [xy, xx, yy] = [0, 0, 0];
  for (let at = 0; at < xs.length; at++) {
    const [x, y] = [xs[at] - meanX, ys[at] - meanY];
    xy += x * y;
    xx += x * x;
    yy += y * y;
  }
  return xy / Math.sqrt(xx * yy) || 0;
}

/** The inputs by their correlation with the target on the training rows, strongest first. */
function byStrength(set: TrainingSet, names: string[]): { name: string; values: Float64Array; strength: number }[] {
  const target = gather(set.targets, set.training);
  return names
    .map((name) => {
      const values = gather(set.inputs.get(name) ?? [], set.training);
      return { name, values, strength: Math.abs(correlation(values, target)) };
    })
    .sort((a, b) => b.strength - a.strength);
}

/** The correlation filter. The strongest input always stays, so that there is something to fit. */
export function selectInputs(set: TrainingSet, limits: SupervisedSettings['select']): string[] {
  const names = [...set.inputs.keys()];
  if (!limits) return names;
  const [strongest, ...others] = byStrength(set, names);
  const kept = [strongest];
  for (const input of others) {
    const isDistinct = kept.every(({ values }) => Math.abs(correlation(values, input.values)) < limits.withEachOther);
    if (input.strength > limits.withTarget && isDistinct) kept.push(input);
  }
  return kept.map(({ name }) => name);
}

function listCombinations(set: TrainingSet, names: string[]): string[][] {
  const strongest = byStrength(set, names).slice(0, MAX_COMBINED);
  return strongest
    .reduce<string[][]>((subsets, { name }) => [...subsets, ...subsets.map((subset) => [...subset, name])], [[]])
    .slice(1);
}

/** The sets of inputs that a search step asks for, less any optional input that the training set has left out. */
export function listInputChoices(
  set: TrainingSet,
  current: string[],
  choices: 'combinations' | string[][] | undefined,
): string[][] | undefined {
  if (choices === 'combinations') return listCombinations(set, current);
  const available = [...set.inputs.keys()];
  return choices
    ?.map((names) => expandInputs(names, available).filter((name) => set.inputs.has(name)))
    .filter((names) => names.length > 0);
}
