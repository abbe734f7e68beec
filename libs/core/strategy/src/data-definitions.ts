import {
  ASSET,
  instrumentInputs,
  nameOfFunction,
  namesIn,
  parseContract,
  parseExpression,
  type Definitions,
  type Expression,
  type Instrument,
} from '@leadline/series';
import type { StrategyDefinition } from './schema';

const ARITHMETIC = new Set<string | undefined>(['+', '-', '*', '/', 'clip', 'exp']);

/** A strategy's features and instruments, parsed, and the series behind them. */
export class DataDefinitions implements Definitions {
  readonly features = new Map<string, Expression>();
  readonly instruments = new Map<string, Instrument>();
  private readonly reach = new Map<string, string[]>();
  private readonly perAssetFeatures = new Set<string>();
  private readonly crossFeatures = new Set<string>();

  constructor(
    protected readonly strategy: StrategyDefinition,
    readonly assets: readonly string[] = [],
  ) {
    // A feature reads only those above it.
    for (const [name, text] of Object.entries(strategy.features)) {
      const expression = parseExpression(text);
      this.features.set(name, expression);
      if (this.usesAsset(expression, (each) => this.perAssetFeatures.has(each))) this.perAssetFeatures.add(name);
      if (this.readsAcrossAssets(expression)) this.crossFeatures.add(name);
    }
    for (const [name, { spot, contract, quotes }] of Object.entries(strategy.instruments ?? {}))
      this.instruments.set(name, { spot, contract: parseContract(contract), quotes });
  }

  /** The series behind some names, through any features and instruments. `asset` stands for every asset. */
  seriesBehind(names: string[]): string[] {
    return this.namesBehind(names).filter((name) => !this.isDefined(name));
  }

  /** The same, with `asset` left out. */
  namedSeriesBehind(names: string[]): string[] {
    return [...new Set(names.flatMap((name) => this.reachedFrom(name)))].filter((name) => !this.isDefined(name));
  }

  /** All that the file says about some names and those behind them. Columns with the same definitions and data are equal. */
  definitionsBehind(names: string[]): unknown[] {
    const { features, instruments = {}, optional } = this.strategy;
    return this.namesBehind(names).map((name) => {
      if (this.features.has(name)) return [name, features[name]];
      return this.instruments.has(name) ? [name, instruments[name]] : [name, optional.includes(name)];
    });
  }

  /** Whether a feature or a series gives a column for each asset. */
  isPerAsset(name: string): boolean {
    return name === ASSET || this.perAssetFeatures.has(name);
  }

  isOptional(feature: string): boolean {
    return this.namedSeriesBehind([feature]).some((series) => this.strategy.optional.includes(series));
  }

  readsAcrossAssets(expression: Expression): boolean {
    if (expression.kind === 'name') return this.crossFeatures.has(expression.name);
    if (expression.kind === 'call') return expression.operands.some((operand) => this.readsAcrossAssets(operand));
    return expression.kind === 'cross';
  }

  /** Whether the expression has a value for each asset, given which names do. A mean across the assets has only one. */
  protected usesAsset(expression: Expression, isPerAsset: (name: string) => boolean): boolean {
    if (expression.kind === 'name') return expression.name === ASSET || isPerAsset(expression.name);
    if (expression.kind === 'call') return expression.operands.some((operand) => this.usesAsset(operand, isPerAsset));
    return expression.kind === 'cross' && nameOfFunction(expression.apply) !== 'cross_mean';
  }

  /** Whether the expression only changes the units of what it reads, and so adds no rule of its own. */
  protected onlyRescales(expression: Expression): boolean {
    const rescales = (part: Expression): boolean =>
      part.kind === 'call'
        ? ARITHMETIC.has(nameOfFunction(part.signature)) && part.operands.every(rescales)
        : part.kind !== 'cross';
    const behind = this.namesBehind(namesIn(expression)).flatMap((name) => this.features.get(name) ?? []);
    return [expression, ...behind].every(rescales);
  }

  private isDefined(name: string): boolean {
    return name === ASSET || this.features.has(name) || this.instruments.has(name);
  }

  private namesBehind(names: string[]): string[] {
    const reached = names.flatMap((name) => this.reachedFrom(name));
    const readsAssets = reached.includes(ASSET) || reached.some((name) => this.crossFeatures.has(name));
    const behindAssets = readsAssets
      ? this.assets.flatMap((asset) => (this.instruments.has(asset) ? this.reachedFrom(asset) : asset))
      : [];
    return [...new Set([...reached, ...behindAssets])];
  }

  /** The name, and every name that its definition leads to. */
  private reachedFrom(name: string): string[] {
    const cached = this.reach.get(name);
    if (cached) return cached;
    const [feature, instrument] = [this.features.get(name), this.instruments.get(name)];
    const read = feature ? namesIn(feature) : instrument ? instrumentInputs(instrument) : [];
    const reached = [...new Set([name, ...read.flatMap((each) => this.reachedFrom(each))])];
    this.reach.set(name, reached);
    return reached;
  }
}
