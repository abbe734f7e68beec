import { didYouMean } from '@leadline/domain';
import { ASSET } from '@leadline/series';
import type { z } from 'zod';
import type { CompiledStrategy } from '../compiled-strategy';
import { ownerOf } from '../models/model';
import { modelKind } from '../models/registry';
import { oneOf, under, type Problem } from '../problems';
import type { StrategyDefinition } from '../schema';
import { isPerAssetTarget, targetKind, type Target } from '../targets/registry';
import { findSearchKey, listModels, type DeclaredModel } from './declarations';
import { describeCycle, orderByDependencies } from './order';

const MAX_MODELS = 32;
const MAX_CANDIDATES = 500;
const SEARCH_SETTINGS = ['enabled', 'regimeTest'];

/** A target that is given by name must be one of `targets`. */
export function* checkTargetName(
  { targets = {} }: StrategyDefinition,
  target: unknown,
  path: PropertyKey[],
): Iterable<Problem> {
  if (typeof target !== 'string' || Object.hasOwn(targets, target)) return;
  const hint =
    didYouMean(target, Object.keys(targets)) ||
    ` To forecast a feature or a series, write target: { type: value, of: ${target}, ahead: 1 }`;
  yield { path, message: `"${target}" is not one of the targets.${hint}` };
}

/** Whether the models make a graph: every input and target exists, and there is no cycle. */
export function* checkModelNames(strategy: StrategyDefinition): Iterable<Problem> {
  const models = listModels(strategy);
  if (models.length > MAX_MODELS) {
    yield { path: ['models'], message: `${models.length} models is above the limit of ${MAX_MODELS}` };
    return;
  }
  const taken = [ASSET, ...Object.keys(strategy.features), ...Object.keys(strategy.instruments ?? {})];
  for (const model of models) {
    const { name, path, settings } = model;
    if (path.length > 1 && taken.includes(name))
      yield {
        path,
        message: `${name === ASSET ? 'this name is reserved' : 'a feature or an instrument has this name too'}. Rename the model`,
      };
    if (models.find((each) => each.name === name) !== model)
      yield { path, message: `the ${name}: block is a model of this name too. Rename this one` };
    if ('target' in settings) yield* checkTargetName(strategy, settings.target, [...path, 'target']);
    yield* under([...path, 'inputs'], checkInputs(strategy, model, models));
  }
  const byName = new Map(models.map((model) => [model.name, model]));
  const { kind, names } = orderByDependencies(byName.keys(), (name) => byName.get(name)?.parents ?? []);
  if (kind === 'cycle')
    yield { path: [...(byName.get(names[0])?.path ?? []), 'inputs'], message: describeCycle(names) };
}

function* checkInputs(strategy: StrategyDefinition, model: DeclaredModel, models: DeclaredModel[]): Iterable<Problem> {
  const known = [...Object.keys(strategy.features), ...models.flatMap(({ outputs }) => outputs)];
  for (const [at, input] of model.settings.inputs.entries()) {
    if (known.includes(input)) continue;
    const owner = models.find(({ name }) => name === ownerOf(input));
    if (owner?.name === input) {
      if (!('target' in model.settings))
        yield { path: [at], message: `${input} gives several states. Name one, such as ${owner.outputs[0]}` };
    } else if (owner) yield* oneOf(input, owner.outputs, `an output of ${owner.name}`, [at]);
    else if (ownerOf(input) === 'regime') yield { path: [at], message: 'the strategy has no regime block' };
    else {
      const others = known.filter((name) => ownerOf(name) !== model.name);
      const hint =
        didYouMean(input, others) ||
        ` Give a series or an expression a name under features, or choose from: ${others.join(', ')}`;
      yield { path: [at], message: `"${input}" is not a feature${models.length > 1 ? ' or a model' : ''}.${hint}` };
    }
  }
}

/** Each key of `search` names a model, and its steps are those that the model's kind can take. */
export function* checkSearch(strategy: StrategyDefinition): Iterable<Problem> {
  const models = listModels(strategy);
  for (const [key, steps] of Object.entries(strategy.search)) {
    if (SEARCH_SETTINGS.includes(key) || (Array.isArray(steps) && steps.length === 0)) continue;
    const path = ['search', key];
    const searched = models.filter((model) => model.name === key || findSearchKey(strategy, model, models) === key);
    if (searched.length === 0) {
      if (key === 'regime' || key === 'network') yield { path, message: `the strategy has no ${key} block` };
      else yield* oneOf(key, [...SEARCH_SETTINGS, ...models.map(({ name }) => name)], 'a setting or a model', path);
    }
    for (const model of searched) yield* under(path, checkSteps(model, steps));
  }
}

function* checkSteps({ name, settings }: DeclaredModel, steps: unknown): Iterable<Problem> {
  const schema = modelKind(settings).searchStep;
  if (!schema) {
    yield { path: [], message: `a ${settings.type} model has nothing to search` };
    return;
  }
  const parsed = schema.array().max(10).safeParse(steps);
  for (const issue of parsed.error?.issues ?? []) {
    if (issue.code !== 'unrecognized_keys')
      yield { path: issue.path, message: issue.message.replace(/^Invalid input: /, '') };
    else {
      const keys = Object.keys((schema as z.ZodObject).shape);
      for (const key of issue.keys)
        yield* oneOf(key, keys, `a key that a search of ${name} can vary`, [...issue.path, key]);
    }
  }
  for (const [at, step] of (parsed.data ?? []).entries()) {
    const size = Object.values(step).reduce<number>(
      (product, values) => product * (Array.isArray(values) ? values.length : 1),
      1,
    );
    if (size > MAX_CANDIDATES)
      yield { path: [at], message: `${size} candidates is above the limit of ${MAX_CANDIDATES}. Split the step` };
    for (const input of Array.isArray(step.inputs) ? (step.inputs as string[][]).flat() : [])
      yield* oneOf(input, settings.inputs, `in ${name}.inputs`, [at, 'inputs']);
  }
}

/** A target reads a feature or a series by its name, and assets only where the strategy has some. */
export function* checkTarget(
  strategy: StrategyDefinition,
  compiled: CompiledStrategy,
  target: Target,
): Iterable<Problem> {
  if (isPerAssetTarget(target)) {
    if (!strategy.assets && typeof strategy.signal.from !== 'object')
      yield { path: ['type'], message: 'this target needs assets, such as assets: { feed: markets }' };
    return;
  }
  for (const [key, name] of Object.entries(targetKind(target).columns(target))) {
    const path = [key];
    if (compiled.isPerAsset(name))
      yield {
        path,
        message: `${name} has a value for each asset. For their returns, write { type: return, horizon: 21 }`,
      };
    else if (compiled.features.has(name)) continue;
    else if (compiled.models.some((model) => model.name === name))
      yield { path, message: `${name} is a model, and a target must be a feature or a series` };
    else if (/^\w+\(.*\)$|[<>]/.test(name))
      yield {
        path,
        message: `this takes a name. Add the expression under features, such as y: ${name}, and write ${key}: y`,
      };
  }
}

export function* checkModels(strategy: StrategyDefinition, compiled: CompiledStrategy): Iterable<Problem> {
  for (const [name, target] of Object.entries(strategy.targets ?? {}))
    yield* under(['targets', name], checkTarget(strategy, compiled, target));
  for (const { name, path, settings } of listModels(strategy)) {
    const model = compiled.model(name);
    yield* under(path, modelKind(settings).check?.(model) ?? []);
    if (!('target' in settings)) continue;
    if (typeof settings.target !== 'string')
      yield* under([...path, 'target'], checkTarget(strategy, compiled, settings.target));
    for (const [at, input] of model.perAsset ? [] : settings.inputs.entries()) {
      const isParent = model.parents.includes(input);
      if (isParent ? compiled.model(input).perAsset : compiled.isPerAsset(input))
        yield {
          path: [...path, 'inputs', at],
          message: 'a feature of each asset needs a rank target or a return target',
        };
    }
  }
}
