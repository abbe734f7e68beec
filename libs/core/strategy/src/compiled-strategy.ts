import {
  ASSET,
  instrumentInputs,
  namesIn,
  parseContract,
  parseExpression,
  type Definitions,
  type Expression,
  type Instrument,
} from '@leadline/series';
import type { Strategy, StrategyDefinition } from './schema';
import type { TargetScope } from './targets/kind';
import type { Target } from './targets/registry';

/** A strategy, with its assets looked up. */
export interface ResolvedStrategy {
  strategy: Strategy;
  assets: string[];
}

/** In a network's inputs, the probabilities of all states; with `.NAME`, of one. */
export const REGIME = 'regime';

export function isRegimeInput(input: string): boolean {
  return input === REGIME || input.startsWith(`${REGIME}.`);
}

/** A strategy's expressions, parsed, and what they read. */
export class CompiledStrategy implements Definitions {
  readonly features = new Map<string, Expression>();
  readonly instruments = new Map<string, Instrument>();
  private readonly sources = new Map<string, string[]>();

  constructor(
    private readonly strategy: StrategyDefinition,
    readonly assets: readonly string[] = [],
  ) {
    for (const [name, text] of Object.entries(strategy.features)) this.features.set(name, parseExpression(text));
    for (const [name, { spot, contract, quotes }] of Object.entries(strategy.instruments ?? {}))
      this.instruments.set(name, { spot, contract: parseContract(contract), quotes });
  }

  get targetScope(): TargetScope {
    return { every: this.strategy.decide.every, assets: [...this.assets], optional: this.strategy.optional };
  }

  /** What the signal is scored against. */
  get signalTarget(): Target | undefined {
    return this.strategy.network?.target;
  }

  /** The features that the signal rests on, through any models. */
  get leafInputs(): string[] {
    const { regime, network } = this.strategy;
    return [...new Set([...(regime?.inputs ?? []), ...(network?.inputs ?? [])])].filter((name) =>
      this.features.has(name),
    );
  }

  /** Whether the signal is a series as a feed gives it, as with a desk's own predictions. */
  readonly isFeedPrediction: boolean = false;

  /** The series behind an expression, through any features and instruments. `asset` is left as it is. */
  sourcesOf(expression: Expression): string[] {
    return [...new Set(namesIn(expression).flatMap((name) => this.sourcesOfName(name)))];
  }

  private sourcesOfName(name: string): string[] {
    const [feature, instrument] = [this.features.get(name), this.instruments.get(name)];
    const sources =
      this.sources.get(name) ??
      (feature ? this.sourcesOf(feature) : instrument ? this.behind(instrumentInputs(instrument)) : [name]);
    this.sources.set(name, sources);
    return sources;
  }

  isPerAsset(name: string): boolean {
    return this.behind([name]).includes(ASSET);
  }

  isOptional(feature: string): boolean {
    return this.behind([feature]).some((series) => this.strategy.optional.includes(series));
  }

  /** The features and series that the models read, by name. */
  get modelColumns(): string[] {
    const { regime, network } = this.strategy;
    const names = [...(regime?.inputs ?? []), ...(network?.inputs.filter((input) => !isRegimeInput(input)) ?? [])];
    const target = network?.target;
    if (target?.type === 'next') names.push(target.of);
    if (target?.type === 'settlement') names.push(target.price, target.spot);
    if (target?.type === 'rank') names.push(ASSET);
    return [...new Set(names)];
  }

  get modelSeries(): string[] {
    return this.withAssets(this.behind(this.modelColumns));
  }

  /** Everything that a decision reads. */
  get inputSeries(): string[] {
    const { signal } = this.strategy;
    const forPortfolio = signal.type === 'allocation' ? [ASSET, ...(signal.riskFree ? [signal.riskFree] : [])] : [];
    return this.withAssets(this.behind([...this.modelColumns, ...forPortfolio]));
  }

  /** Inputs that must exist. Assets may begin later, and join when they have a history. */
  get requiredSeries(): string[] {
    return this.inputSeries.filter(
      (series) => !this.strategy.optional.includes(series) && !this.assets.includes(series),
    );
  }

  /** Everything that a decision or a score reads. */
  get allSeries(): string[] {
    const { reference, watch, baselines } = this.strategy.evaluate;
    const { signal } = this.strategy;
    const nearerQuotes = (signal.type === 'position' ? signal.quotes : undefined) ?? [];
    const inBaselines = Object.values(baselines).flatMap((text) => this.sourcesOf(parseExpression(text)));
    return this.withAssets([
      ...this.inputSeries,
      ...inBaselines,
      ...this.behind(nearerQuotes.filter((name) => name !== null)),
      ...[reference, watch].filter((name) => name !== undefined),
    ]);
  }

  private behind(names: string[]): string[] {
    return names.flatMap((name) => this.sourcesOf({ kind: 'name', name }));
  }

  private withAssets(names: string[]): string[] {
    return [
      ...new Set(
        names.flatMap((name) =>
          name === ASSET
            ? this.assets.flatMap((asset) => (this.instruments.has(asset) ? this.sourcesOfName(asset) : asset))
            : name,
        ),
      ),
    ];
  }
}

export function compileStrategy({ strategy, assets }: ResolvedStrategy): CompiledStrategy {
  return new CompiledStrategy(strategy, assets);
}
