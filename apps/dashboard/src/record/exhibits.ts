import type { Strategy } from '@leadline/client';
import type { Backtest, Decision, DecisionOf, Exhibit, SeriesSummary } from '@leadline/domain';
import type { Point, Trace } from '../charts/plot-option';
import type { Shading } from '../charts/shading';

export type Row = Exhibit[number];

export interface RecordProps {
  backtest: Backtest;
  definition?: Strategy;
  recessions?: Shading;
  /** The stored series, for their descriptions. */
  series?: SeriesSummary[];
}

export function readExhibit({ exhibits }: Pick<Backtest, 'exhibits'>, name: string): Exhibit {
  return name in exhibits ? exhibits[name] : [];
}

export function decisionsOfType<Type extends Decision['type']>(
  { decisions }: Backtest,
  type: Type,
): DecisionOf<Type>[] {
  return decisions.filter((decision): decision is DecisionOf<Type> => decision.type === type);
}

export function toPoints(rows: Exhibit, x: string, y: string): Point[] {
  return rows.map((row) => [row[x] as Point[0], row[y] as Point[1]]);
}

/** The names of the columns, but for some. */
export function columnNames(rows: Exhibit, ...except: string[]): string[] {
  return Object.keys(rows.at(0) ?? {}).filter((name) => !except.includes(name));
}

/** The strategy's column, and each baseline's in a lighter style. */
export function tracesBesideBaselines(rows: Exhibit, x: string): Trace[] {
  return columnNames(rows, x).map((name) => ({
    name,
    points: toPoints(rows, x, name),
    style: name === 'strategy' ? 'line' : 'thin',
  }));
}
