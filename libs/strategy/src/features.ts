import { firstDayOf, formatDay, type Day } from '@leadline/domain';
import {
  cropTo,
  EMPTY_COLUMN,
  isStale,
  shareAcrossDates,
  Snapshot,
  type Column,
  type Histories,
  type Shared,
} from '@leadline/series';
import { programOf, type Program, type Setup } from './program';

/** The columns that a strategy's models read, by `columnKey`. */
export interface Frame {
  stableFrom: Day;
  columns: ReadonlyMap<string, Column>;
}

export interface FeatureSet {
  frames: Shared<Frame>[];
  /** Dates on which a required input was absent or stale, with the reason. */
  blocked: Map<Day, string>;
}

export function columnKey(name: string, asset?: string): string {
  return asset === undefined ? name : `${name}[${asset}]`;
}

/** A frame as it stood on one date. */
export class View {
  constructor(
    readonly columns: ReadonlyMap<string, Column>,
    readonly date: Day,
  ) {}

  /** An asset's own column, or the one that all assets share. */
  column(name: string, asset?: string): Column {
    return cropTo(this.columns.get(columnKey(name, asset)) ?? this.columns.get(name) ?? EMPTY_COLUMN, this.date);
  }
}

export function computeFeatures(setup: Setup, histories: Histories, dates: Day[]): FeatureSet {
  const program = programOf(setup);
  const watched = program.inputSeries.filter((series) => !setup.strategy.optional.includes(series));
  const blocked = new Map<Day, string>();

  const frames = shareAcrossDates(dates, (date) => {
    const snapshot = new Snapshot(histories, program, date);
    const columns = modelColumns(program, snapshot);
    const inputs = watched.map((name) => ({ name, column: snapshot.series(name) }));
    const stableFrom = Math.max(
      ...[...columns.values(), ...inputs.map(({ column }) => column)].map((column) => column.stableFrom),
    );
    return { stableFrom, columns, inputs };
  }).map(({ dates: served, value: { inputs, ...frame } }) => {
    for (const date of served) {
      const reasons = inputs.flatMap(
        ({ name, column }) => whyUnusable(name, cropTo(column, date), date, setup.assets) ?? [],
      );
      if (reasons.length > 0) blocked.set(date, reasons.join('; '));
    }
    return { dates: served, value: frame };
  });
  return { frames, blocked };
}

function modelColumns(program: Program, snapshot: Snapshot): Map<string, Column> {
  const columns = new Map<string, Column>();
  for (const name of program.modelColumns) {
    for (const asset of program.isPerAsset(name) ? program.assets : [undefined]) {
      columns.set(columnKey(name, asset), snapshot.column({ kind: 'name', name }, asset));
    }
  }
  return columns;
}

function whyUnusable(name: string, column: Column, date: Day, assets: string[]): string | undefined {
  const last = column.periods.length - 1;
  if (last < 0) return assets.includes(name) ? undefined : `${name} had no release yet`;
  if (!isStale(column, last, date)) return undefined;
  return `${name} is stale: its last period is ${formatDay(firstDayOf(column.periods[last], column.frequency))}`;
}

/** The frames that serve these dates, each with its share of them. */
export function framesFor({ frames }: Pick<FeatureSet, 'frames'>, dates: Day[]): Shared<Frame>[] {
  return frames
    .map(({ dates: served, value }) => ({
      value,
      dates: dates.filter((date) => date >= served[0] && date <= served[served.length - 1]),
    }))
    .filter((frame) => frame.dates.length > 0);
}
