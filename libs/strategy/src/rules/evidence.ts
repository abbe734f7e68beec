import type { Day } from '@leadline/domain';
import {
  cropTo,
  parseExpression,
  shareAcrossDates,
  Snapshot,
  valueOn,
  type Column,
  type Histories,
} from '@leadline/series';
import { programOf, type Program, type Setup } from '../program';

/** The observations, as a rule or a score may read them. */
export class Evidence {
  readonly program: Program;
  /** All that is known by the scoring date. Only scores may read it; a decision reads `onEach`. */
  readonly hindsight: Snapshot;

  constructor(
    readonly setup: Setup,
    private readonly histories: Histories,
    knownBy: Day,
  ) {
    this.program = programOf(setup);
    this.hindsight = new Snapshot(histories, this.program, knownBy);
  }

  /** What `use` makes of some columns, as they stood on each of the ascending dates. */
  onEach<Value>(
    dates: Day[],
    read: (snapshot: Snapshot) => Column[],
    use: (columns: Column[], date: Day) => Value,
  ): Value[] {
    const shared = shareAcrossDates(dates, (date) => {
      const columns = read(new Snapshot(this.histories, this.program, date));
      return { columns, stableFrom: Math.max(...columns.map((column) => column.stableFrom)) };
    });
    return shared.flatMap(({ dates: served, value }) =>
      served.map((date) =>
        use(
          value.columns.map((column) => cropTo(column, date)),
          date,
        ),
      ),
    );
  }

  /** The values on each date of the baselines that the strategy's YAML declares; NaN where one has none. */
  declaredBaselines(dates: Day[], asset?: string): [name: string, values: number[]][] {
    return Object.entries(this.setup.strategy.evaluate.baselines).map(([name, text]) => {
      const expression = parseExpression(text);
      return [
        name,
        this.onEach(
          dates,
          (snapshot) => [snapshot.column(expression, asset)],
          ([column], date) => valueOn(column, date),
        ),
      ];
    });
  }
}
