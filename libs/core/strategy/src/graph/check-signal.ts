import { errorMessage } from '@leadline/domain';
import { namesIn } from '@leadline/series';
import type { CompiledStrategy } from '../compiled-strategy';
import { ownerOf, stateOutput, type Model } from '../models/model';
import { modelKind } from '../models/registry';
import { oneOf, under, type Problem } from '../problems';
import type { StrategyDefinition } from '../schema';
import { signalNeeds } from '../signals/needs';
import { checkTarget, checkTargetName } from './check-models';
import { listModels, listSignalTerms, parseSignalTerm } from './declarations';

const FROM = ['signal', 'from'];

/** Whether `signal.from` can be read, and names only outputs that exist. */
export function* checkSignalNames(strategy: StrategyDefinition): Iterable<Problem> {
  const { signal, features } = strategy;
  const models = listModels(strategy);
  const terms = listSignalTerms(strategy);
  yield* checkTargetName(strategy, signal.target, ['signal', 'target']);
  if (terms.length === 0 && (models.length === 0 || signal.from !== undefined))
    yield {
      path: FROM,
      message: 'the signal has nothing to read. Add a model, or a rule such as from: logdiff(X, 3) < 0',
    };

  for (const [asset, term] of terms) {
    const path = asset === undefined ? FROM : [...FROM, asset];
    try {
      const expression = parseSignalTerm(term, models);
      for (const name of namesIn(expression)) {
        const owner = models.find((model) => model.name === ownerOf(name) && !Object.hasOwn(features, model.name));
        if (!owner || owner.outputs.includes(name)) continue;
        if (owner.name !== name) yield* oneOf(name, owner.outputs, `an output of ${owner.name}`, path);
        else if (expression.kind !== 'name' || asset !== undefined)
          yield { path, message: `${name} gives several states. Name one, such as ${owner.outputs[0]}` };
      }
    } catch (error) {
      yield { path, message: errorMessage(error) };
    }
  }
}

/** Whether what the signal reads, and what it is scored against, suit its type. */
export function* checkSignal(strategy: StrategyDefinition, compiled: CompiledStrategy): Iterable<Problem> {
  const { signal, features } = strategy;
  yield* checkSignalTarget(strategy, compiled);
  yield* checkState(strategy, compiled.source.model);
  yield* checkAssets(strategy, compiled);
  if (signal.type === 'allocation' && signal.riskFree)
    yield* oneOf(signal.riskFree, Object.keys(features), 'a feature', ['signal', 'riskFree']);
}

function* checkState({ signal }: StrategyDefinition, model: Model | undefined): Iterable<Problem> {
  const states = model && modelKind(model.settings).states?.names(model.settings);
  const state = 'state' in signal ? signal.state : undefined;
  const otherwise = signal.type === 'regime' ? signal.otherwise : undefined;
  const path = ['signal', 'state'];
  if (!model || !states) {
    if (signal.type !== 'regime') {
      if (state !== undefined)
        yield { path, message: 'the signal does not read a regime model. Remove this key, or name one in signal.from' };
    } else if (otherwise === undefined || otherwise === state) {
      const source = model ? `the model ${model.name}` : 'signal.from';
      yield {
        path: ['signal', 'otherwise'],
        message: `${source} gives one probability, that of ${signal.state}. Name the other call too, such as otherwise: normal`,
      };
    }
  } else if (state === undefined) {
    const example = stateOutput(model.name, states[0]);
    yield { path: FROM, message: `${model.name} gives several states. Name one, such as from: ${example}` };
  } else {
    yield* oneOf(state, states, 'a state', path);
    if (model.search.some((step) => step.states))
      yield { path, message: 'a state has no fixed meaning while their number is searched' };
    if (otherwise !== undefined && (states.length > 2 || !states.includes(otherwise) || otherwise === state)) {
      const from = stateOutput(model.name, state);
      yield {
        path: ['signal', 'otherwise'],
        message: `${model.name} names its own states. Remove this key, or write from: ${from}`,
      };
    }
  }
}

function* checkSignalTarget(strategy: StrategyDefinition, compiled: CompiledStrategy): Iterable<Problem> {
  const { signal } = strategy;
  const { source, signalTarget } = compiled;
  const needs = signalNeeds(signal);
  const path = ['signal', 'target'];
  const types = needs.targets.join(' or ');
  const learnt = source.model?.target;
  if (typeof signal.target === 'object') yield* under(path, checkTarget(strategy, compiled, signal.target));

  if (signalTarget && !needs.targets.includes(signalTarget.type))
    yield { path, message: `this signal is scored against a target of type: ${types}` };
  else if (learnt && signal.target === undefined && !needs.targets.includes(learnt.type))
    yield {
      path: ['signal', 'type'],
      message: `this signal needs a model whose target has type: ${types}, and that of ${source.model?.name ?? ''} is ${learnt.type}`,
    };
  else if (!signalTarget && needs.exampleTarget) {
    const names = Object.keys(strategy.targets ?? {});
    yield {
      path,
      message: `this signal needs a target of type: ${types}, from a model that learns one or from this key, as in target: ${names.at(0) ?? needs.exampleTarget}`,
    };
  }
}

function* checkAssets({ signal, assets }: StrategyDefinition, compiled: CompiledStrategy): Iterable<Problem> {
  const { terms } = compiled.source;
  const needs = signalNeeds(signal);
  const isMap = terms[0].asset !== undefined;
  const varies = isMap || compiled.variesByAsset(terms[0].expression);
  if (needs.hasAssets && !assets && !isMap)
    yield { path: ['signal', 'type'], message: 'this signal needs assets, such as assets: { feed: markets }' };
  if (varies && needs.reads !== 'assets')
    yield {
      path: FROM,
      message: `this gives a number for each asset, and the signal reads one. Take its cross_mean, or use a ranking or holdings signal`,
    };
  if (!varies && signal.type === 'ranking')
    yield {
      path: FROM,
      message: 'this gives every asset the same score. Write a score of `asset`, such as returns(asset, 60)',
    };
  if (!Array.isArray(assets)) return;
  for (const { asset } of terms)
    if (asset !== undefined) yield* oneOf(asset, assets, 'one of the assets', [...FROM, asset]);
}
