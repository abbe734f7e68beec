import { ASSET, namesIn, parseExpression, type Expression } from '@leadline/series';
import { DataDefinitions } from './data-definitions';
import {
  findLastModel,
  findSearchKey,
  listModels,
  listSignalTerms,
  parseSignalTerm,
  resolveTarget,
  type DeclaredModel,
} from './graph/declarations';
import { orderByDependencies } from './graph/order';
import { hashJson } from './hash';
import { ownerOf, type Model } from './models/model';
import { modelKind } from './models/registry';
import type { Strategy, StrategyDefinition } from './schema';
import { signalNeeds } from './signals/needs';
import type { TargetScope } from './targets/kind';
import { isPerAssetTarget, targetColumns, type Target } from './targets/registry';

/** A strategy, with its assets and the strategies that it reads looked up. */
export interface ResolvedStrategy {
  strategy: Strategy;
  assets: string[];
  /** The series of other strategies that it names. */
  reads?: { strategy: string; output: string }[];
  /** Those strategies and any that they read, each after those that it reads. None of them has this list itself. */
  upstream?: ResolvedStrategy[];
}

/** `signal.from`, parsed. */
export interface SignalSource {
  /** One for each asset that a map names, or one with no asset. */
  terms: { asset?: string; expression: Expression }[];
  /** The models that it names. */
  models: Model[];
  /** Set where it is nothing but one model's name. */
  model?: Model;
  /** Whether it reads what a model said on earlier dates. */
  looksBack: boolean;
}

/** A strategy as a graph: its features, its models in the order of their fitting, and what its signal reads. */
export class CompiledStrategy extends DataDefinitions {
  /** Each comes after those that it reads. */
  readonly models: Model[] = [];
  readonly source: SignalSource;
  /** What the signal is scored against. */
  readonly signalTarget: Target | undefined;
  readonly targetScope: TargetScope;
  private readonly declared: DeclaredModel[];

  /** The definition must have passed `checkStrategy`. */
  constructor(strategy: StrategyDefinition, assets: readonly string[] = []) {
    super(strategy, assets);
    this.targetScope = { every: strategy.decide.every, assets: [...assets], optional: strategy.optional };
    this.declared = listModels(strategy);
    const byName = new Map(this.declared.map((model) => [model.name, model]));
    const { names } = orderByDependencies(byName.keys(), (name) => byName.get(name)?.parents ?? []);
    for (const model of names.flatMap((name) => byName.get(name) ?? [])) this.models.push(this.compileModel(model));
    this.source = this.compileSource();

    const { target } = strategy.signal;
    const needs = signalNeeds(strategy.signal);
    const inherited = findCommonTarget(this.source.models);
    if (target !== undefined) this.signalTarget = resolveTarget(strategy, target);
    else this.signalTarget = inherited && needs.targets.includes(inherited.type) ? inherited : needs.defaultTarget;
  }

  model(name: string): Model {
    const model = this.models.find((each) => each.name === name);
    if (!model) throw new Error(`there is no model named ${name}`);
    return model;
  }

  /** Whether a name in `signal.from` is a model's, or that of one of its states. */
  isOutput(name: string): boolean {
    return this.source.models.some((model) => model.name === ownerOf(name));
  }

  /** Whether a part of `signal.from` has a value for each asset. */
  variesByAsset(expression: Expression): boolean {
    return this.usesAsset(expression, (name) =>
      this.isOutput(name) ? this.model(ownerOf(name)).perAsset : this.isPerAsset(name),
    );
  }

  /** The models that it rests on, each after those that it reads. */
  ancestorsOf({ parents }: Pick<Model, 'parents'>): Model[] {
    const reached = new Set(parents);
    for (const model of this.models.toReversed())
      if (reached.has(model.name)) model.parents.forEach((parent) => reached.add(parent));
    return this.models.filter(({ name }) => reached.has(name));
  }

  /** Those of them that are read through their walk-forward predictions. */
  walkedAncestorsOf(model: Model): Model[] {
    return this.ancestorsOf(model).filter(({ settings }) => !modelKind(settings).states);
  }

  /** The names of the models that train on a GPU, which never gives quite the same weights twice. */
  get gpuModels(): string[] {
    return this.models
      .filter(({ settings }) => modelKind(settings).trainer(settings) === 'cuda')
      .map(({ name }) => name);
  }

  get engine(): 'cpu' | 'cuda' {
    return this.gpuModels.length > 0 ? 'cuda' : 'cpu';
  }

  /** Whether a date's prediction rests on predictions from earlier refits. */
  get readsEarlierPredictions(): boolean {
    const trainsOnWalk = (model: Model): boolean =>
      !modelKind(model.settings).learnsNothing && this.walkedAncestorsOf(model).length > 0;
    return this.source.looksBack || this.models.some(trainsOnWalk);
  }

  /** The features and series that a model reads itself. */
  columnsOf(model: Model): string[] {
    return [...new Set([...this.featureInputsOf(model), ...targetColumns(model.target)])];
  }

  /** The series that a model rests on, through any other models. */
  seriesOf(model: Model): string[] {
    return this.seriesBehind([...this.ancestorsOf(model), model].flatMap((each) => this.columnsOf(each)));
  }

  /** The features and series that any model reads. */
  get modelColumns(): string[] {
    return [...new Set(this.models.flatMap((model) => this.columnsOf(model)))];
  }

  /** The models that the signal rests on, each after those that it reads. */
  get signalModels(): Model[] {
    return this.ancestorsOf({ parents: this.source.models.map(({ name }) => name) });
  }

  /** The features and series that the signal rests on as inputs, through any models. Targets are not among them. */
  get leafInputs(): string[] {
    const named = this.source.terms
      .flatMap(({ expression }) => namesIn(expression))
      .filter((name) => !this.isOutput(name));
    return [...new Set([...this.signalModels.flatMap((model) => this.featureInputsOf(model)), ...named])];
  }

  /** The features and series behind `signal.from`, with those of the targets. */
  get predictionColumns(): string[] {
    const targets = [...this.signalModels.map(({ target }) => target), this.signalTarget];
    const prices = signalNeeds(this.strategy.signal).reads === 'assets' ? [ASSET] : [];
    return [...new Set([...this.leafInputs, ...targets.flatMap(targetColumns), ...prices])];
  }

  /** What an allocation's portfolios read. */
  get portfolioColumns(): string[] {
    const { signal } = this.strategy;
    return signal.type === 'allocation' ? [ASSET, ...(signal.riskFree ? [signal.riskFree] : [])] : [];
  }

  /** Everything that a decision reads. */
  get signalSeries(): string[] {
    return this.seriesBehind([...this.predictionColumns, ...this.portfolioColumns]);
  }

  /** The same, with what is read by models that the signal does not use, and which a backtest scores beside it. */
  get inputSeries(): string[] {
    return [...new Set([...this.signalSeries, ...this.seriesBehind(this.modelColumns)])];
  }

  /** Inputs that must exist. Assets may begin later, and join when they have a history. */
  get requiredSeries(): string[] {
    const excused = new Set([...this.strategy.optional, ...this.assets]);
    return this.inputSeries.filter((series) => !excused.has(series));
  }

  /** Everything that a decision or a score reads. */
  get allSeries(): string[] {
    const { signal, evaluate } = this.strategy;
    const nearerQuotes = (signal.type === 'position' ? signal.quotes : undefined) ?? [];
    const inBaselines = Object.values(evaluate.baselines).flatMap((text) => namesIn(parseExpression(text)));
    const scored = this.seriesBehind([...inBaselines, ...nearerQuotes.filter((name) => name !== null)]);
    const named = [evaluate.reference, evaluate.watch].filter((name) => name !== undefined);
    return [...new Set([...this.inputSeries, ...scored, ...named])];
  }

  /** Whether the signal is a series as a feed gives it, or in other units, as with a desk's own predictions. */
  get isFeedPrediction(): boolean {
    const forecast = this.seriesBehind(targetColumns(this.signalTarget));
    const isPassedOn = ({ expression }: SignalSource['terms'][number]): boolean => {
      const series = this.namedSeriesBehind(namesIn(expression));
      const isOwn = series.length === 1 && !forecast.includes(series[0]) && !this.assets.includes(series[0]);
      return isOwn && !this.variesByAsset(expression) && this.onlyRescales(expression);
    };
    return this.source.models.length === 0 && this.source.terms.some(isPassedOn);
  }

  private featureInputsOf({ settings, parents }: Model): string[] {
    return settings.inputs.filter((input) => !parents.includes(ownerOf(input)));
  }

  private compileModel(declared: DeclaredModel): Model {
    const { strategy } = this;
    const { name, settings } = declared;
    const parents = declared.parents.map((parent) => this.model(parent));
    const own = 'target' in settings ? resolveTarget(strategy, settings.target) : undefined;
    const searchKey = strategy.search.enabled ? findSearchKey(strategy, declared, this.declared) : undefined;
    const readsEachAsset =
      parents.some(({ perAsset }) => perAsset) || settings.inputs.some((input) => this.isPerAsset(input));
    return {
      name,
      settings: { ...settings, ...(own && { target: own }) },
      target: own ?? (modelKind(settings).states ? undefined : findCommonTarget(parents)),
      parents: declared.parents,
      perAsset: own ? isPerAssetTarget(own) : readsEachAsset,
      optional: settings.inputs.filter((input) => this.features.has(input) && this.isOptional(input)),
      search: searchKey === undefined ? [] : (strategy.search[searchKey] as Model['search']),
      regimeTest: searchKey === undefined ? 'likelihood' : strategy.search.regimeTest,
      seed: strategy.seed,
      scope: this.targetScope,
    };
  }

  private compileSource(): SignalSource {
    const last = this.strategy.signal.from === undefined ? findLastModel(this.declared) : undefined;
    const terms: SignalSource['terms'] = last
      ? [{ expression: { kind: 'name', name: last.name } }]
      : listSignalTerms(this.strategy).map(([asset, term]) => ({
          asset,
          expression: parseSignalTerm(term, this.declared),
        }));
    // A feature may share its name with the model of a `network:` block, and an expression then means the feature.
    const isRead = (model: Model, name: string): boolean =>
      last
        ? model.name === last.name
        : !this.features.has(name) && !this.features.has(model.name) && ownerOf(name) === model.name;
    const reads = (expression: Expression): Model[] =>
      this.models.filter((model) => namesIn(expression).some((name) => isRead(model, name)));
    const looksBack = (expression: Expression): boolean => {
      if (expression.kind === 'cross') return looksBack(expression.operand);
      if (expression.kind !== 'call') return false;
      return expression.signature.takes === 'column'
        ? reads(expression).length > 0
        : expression.operands.some(looksBack);
    };
    const models = [...new Set(terms.flatMap(({ expression }) => reads(expression)))];
    const only = terms.length === 1 && terms[0].asset === undefined ? terms[0].expression : undefined;
    return {
      terms,
      models,
      model: models.find(({ name }) => only?.kind === 'name' && only.name === name),
      looksBack: terms.some(({ expression }) => looksBack(expression)),
    };
  }
}

/** The one question that the models with a target all answer. Learning a level or a change makes no other question. */
function findCommonTarget(models: Model[]): Target | undefined {
  const targets = models.flatMap(({ target }) => target ?? []);
  return new Set(targets.map((target) => hashJson({ ...target, learn: undefined }))).size === 1
    ? targets[0]
    : undefined;
}

const compiledBySetup = new WeakMap<ResolvedStrategy, CompiledStrategy>();

export function compileStrategy(setup: ResolvedStrategy): CompiledStrategy {
  const compiled = compiledBySetup.get(setup) ?? new CompiledStrategy(setup.strategy, setup.assets);
  compiledBySetup.set(setup, compiled);
  return compiled;
}
