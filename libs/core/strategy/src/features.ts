import { firstDayOf, formatDay, type Day } from '@leadline/domain';
import {
  cropTo,
  isStale,
  shareAcrossDates,
  Snapshot,
  stableFromOf,
  type Column,
  type Histories,
} from '@leadline/series';
import { compileStrategy, type CompiledStrategy, type ResolvedStrategy } from './compiled-strategy';
import { columnKey } from './feature-view';

/** The columns that a strategy's models read, by `columnKey`, and the ascending dates that they serve. */
export interface FeatureFrame {
  columns: ReadonlyMap<string, Column>;
  dates: Day[];
}

export interface FeatureTables {
  /** Those of the latest dates, up to `KEPT_CELLS`. */
  frames: FeatureFrame[];
  /** Dates on which a required input was absent or stale, with the reason. */
  blocked: Map<Day, string>;
}

/** The tables, and what they were made from. */
export interface FeatureSet extends FeatureTables {
  setup: ResolvedStrategy;
  histories: Histories;
}

/** Data that is revised every day has a frame for every day. Past this size, making one again is cheaper than storing it. */
const KEPT_CELLS = 500_000;

export function computeFeatures(setup: ResolvedStrategy, histories: Histories, dates: Day[]): FeatureSet {
  const compiled = compileStrategy(setup);
  const watched = compiled.inputSeries.filter((series) => !setup.strategy.optional.includes(series));
  const blocked = new Map<Day, string>();
  let cells = 0;

  const frames = shareAcrossDates(
    dates,
    (date) => {
      const snapshot = new Snapshot(histories, compiled, date);
      const columns = cells < KEPT_CELLS ? modelColumns(compiled, snapshot) : undefined;
      const inputs = watched.map((name) => snapshot.series(name));
      return { columns, inputs, stableFrom: stableFromOf([...(columns?.values() ?? []), ...inputs]) };
    },
    ({ columns, inputs }, served) => {
      for (const date of served) {
        const reasons = watched.flatMap(
          (name, at) => whyUnusable(name, cropTo(inputs[at], date), date, setup.assets) ?? [],
        );
        if (reasons.length > 0) blocked.set(date, reasons.join('; '));
      }
      for (const { periods } of columns?.values() ?? []) cells += periods.length;
      return columns ? [{ columns, dates: served }] : [];
    },
  );
  return { frames, blocked, setup, histories };
}

function modelColumns(compiled: CompiledStrategy, snapshot: Snapshot): Map<string, Column> {
  const columns = new Map<string, Column>();
  for (const name of compiled.modelColumns) {
    for (const asset of compiled.isPerAsset(name) ? compiled.assets : [undefined]) {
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

/** What `use` makes of the frames that serve these ascending dates, each with its share of them. */
export function mapFrames<Result>(
  { frames, setup, histories }: FeatureSet,
  dates: Day[],
  use: (frame: FeatureFrame) => Result[],
): Result[] {
  const compiled = compileStrategy(setup);
  const madeAgain = shareAcrossDates(
    dates.filter((date) => date < frames[0].dates[0]),
    (date) => {
      const columns = modelColumns(compiled, new Snapshot(histories, compiled, date));
      return { columns, stableFrom: stableFromOf([...columns.values()]) };
    },
    ({ columns }, served) => use({ columns, dates: served }),
  );
  const kept = frames.flatMap(({ columns, dates: served }) => {
    const asked = dates.filter((date) => date >= served[0] && date <= served[served.length - 1]);
    return asked.length > 0 ? use({ columns, dates: asked }) : [];
  });
  return [...madeAgain, ...kept];
}
