import { parseExpression, type Expression } from '@leadline/series';
import { ownerOf, stateOutput } from '../models/model';
import { modelKind, modelKindName, type ModelSettings } from '../models/registry';
import type { StrategyDefinition } from '../schema';
import type { Target } from '../targets/registry';

/** A model as a strategy's file declares it. */
export interface DeclaredModel {
  name: string;
  /** The key that holds it. */
  path: string[];
  settings: ModelSettings;
  parents: string[];
  /** The names under which others read it. */
  outputs: string[];
}

/** The models in the file's order. `regime:` and `network:` become models of those names here, and nowhere else. */
export function listModels({ regime, network, models = {}, features }: StrategyDefinition): DeclaredModel[] {
  const entries: [path: string[], settings: ModelSettings | undefined][] = [
    [['regime'], regime && { type: 'regime', ...regime }],
    [['network'], network],
    ...Object.entries(models).map(([name, settings]): [string[], ModelSettings] => [['models', name], settings]),
  ];
  const declared = entries.flatMap(([path, settings]) =>
    settings ? { name: path[path.length - 1], path, settings } : [],
  );
  const isModel = (name: string): boolean =>
    !Object.hasOwn(features, name) && declared.some((each) => each.name === name);
  return declared.map(({ name, path, settings }) => ({
    name,
    path,
    settings,
    parents: [...new Set(settings.inputs.map(ownerOf).filter(isModel))],
    outputs: modelKind(settings)
      .states?.names(settings)
      .map((state) => stateOutput(name, state)) ?? [name],
  }));
}

/** What a signal reads by default: the last model that is not the input of another. */
export function findLastModel(models: DeclaredModel[]): DeclaredModel | undefined {
  return models.findLast(({ name }) => !models.some(({ parents }) => parents.includes(name)));
}

export function resolveTarget({ targets = {} }: StrategyDefinition, target: string | Target): Target {
  return typeof target === 'string' ? targets[target] : target;
}

/** The key under `search` that applies to a model: its own name or, failing that, `regime` or `network` for all of that kind. */
export function findSearchKey(
  { search }: StrategyDefinition,
  model: DeclaredModel,
  models: DeclaredModel[],
): string | undefined {
  const kind = modelKindName(model.settings);
  const keys = models.some(({ name }) => name === kind) ? [model.name] : [model.name, kind];
  return keys.find((key) => Object.hasOwn(search, key) && Array.isArray(search[key]) && search[key].length > 0);
}

/** The terms of `signal.from`: one for each asset that a map names, or one with no asset. */
export function listSignalTerms({
  signal: { from },
}: StrategyDefinition): [asset: string | undefined, term: string | number][] {
  if (from === undefined) return [];
  return typeof from === 'object' ? Object.entries(from) : [[undefined, from]];
}

/** Unlike a feature, a term of `signal.from` may be a constant, and may read models. */
export function parseSignalTerm(term: string | number, models: DeclaredModel[]): Expression {
  if (typeof term === 'number') return { kind: 'number', value: term };
  return parseExpression(term, { owners: models.map(({ name }) => name), allowConstant: true });
}
