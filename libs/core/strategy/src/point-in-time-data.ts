import type { Day, Decision } from '@leadline/domain';
import {
  cropTo,
  parseExpression,
  shareAcrossDates,
  Snapshot,
  latestStableFrom,
  valueOn,
  type Column,
  type Histories,
} from '@leadline/series';
import { compileStrategy, type CompiledStrategy, type ResolvedStrategy } from './compiled-strategy';

/** A strategy that this one reads, with its walk-forward decisions. */
interface Upstream {
  data: PointInTimeData;
  decisions: Decision[];
}

/** The observations, as a rule or a score may read them. */
export class PointInTimeData {
  readonly compiled: CompiledStrategy;
  /** All that is known by the scoring date. Only scores may read it; a decision reads `onEach`. */
  readonly hindsight: Snapshot;
  private readonly remembered = new Map<string, unknown>();

  constructor(
    readonly setup: ResolvedStrategy,
    readonly histories: Histories,
    readonly knownBy: Day,
    readonly upstream: ReadonlyMap<string, Upstream> = new Map(),
  ) {
    this.compiled = compileStrategy(setup);
    this.hindsight = new Snapshot(histories, this.compiled, knownBy);
  }

  /** What `use` makes of some columns, as they stood on each of the ascending dates. */
  onEach<Value>(
    dates: Day[],
    read: (snapshot: Snapshot) => Column[],
    use: (columns: Column[], date: Day) => Value,
  ): Value[] {
    return this.onEachVintage(dates, read, (columns, served) =>
      served.map((date) =>
        use(
          columns.map((column) => cropTo(column, date)),
          date,
        ),
      ),
    );
  }

  /** The same, once for each run of dates with no revision in it. The columns are those of the run's last date. */
  onEachVintage<Value>(
    dates: Day[],
    read: (snapshot: Snapshot) => Column[],
    use: (columns: Column[], served: Day[]) => Value[],
  ): Value[] {
    return shareAcrossDates(
      dates,
      (date) => {
        const columns = read(new Snapshot(this.histories, this.compiled, date));
        return { columns, stableFrom: latestStableFrom(columns) };
      },
      ({ columns }, served) => use(columns, served),
    );
  }

  /** Each seed is scored against the same outcomes and baselines. The key must hold all that the value depends on. */
  once<Value>(key: [name: string, ...unknown[]], compute: () => Value): Value {
    const text = JSON.stringify(key);
    if (!this.remembered.has(text)) this.remembered.set(text, compute());
    return this.remembered.get(text) as Value;
  }

  /** The values on each date of the baselines that the strategy's YAML declares; NaN where one has none. */
  declaredBaselines(dates: Day[], asset?: string): [name: string, values: number[]][] {
    return Object.entries(this.setup.strategy.evaluate.baselines).map(([name, text]) => {
      const expression = parseExpression(text);
      const read = (snapshot: Snapshot): Column[] => [snapshot.column(expression, asset)];
      const compute = (): number[] => this.onEach(dates, read, ([column], date) => valueOn(column, date));
      return [name, this.once(['baseline', name, asset, dates], compute)];
    });
  }
}
