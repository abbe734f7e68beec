import type { Day } from '@leadline/domain';
import { countUpTo, shareAcrossDates, Snapshot, latestStableFrom, type Column, type Histories } from '@leadline/series';
import { compileStrategy, type CompiledStrategy, type ResolvedStrategy } from './compiled-strategy';
import { columnKey, type Columns } from './feature-view';

/** The columns that a strategy's models read, by `columnKey`, and the ascending dates that they serve. */
export interface FeatureFrame {
  columns: Columns;
  dates: Day[];
}

export interface FeatureTables {
  /** Those of the latest dates, up to `KEPT_CELLS`. */
  frames: FeatureFrame[];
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
  const frames: FeatureFrame[] = [];
  for (let [end, cells] = [dates.length, 0]; end > 0 && cells < KEPT_CELLS;) {
    const { columns, stableFrom } = computeFrame(compiled, histories, dates[end - 1]);
    const start = Math.min(end - 1, countUpTo(dates, stableFrom - 1));
    frames.unshift({ columns, dates: dates.slice(start, end) });
    for (const { periods } of columns.values()) cells += periods.length;
    end = start;
  }
  return { frames, setup, histories };
}

function computeFrame(
  compiled: CompiledStrategy,
  histories: Histories,
  date: Day,
): { columns: Columns; stableFrom: Day } {
  const snapshot = new Snapshot(histories, compiled, date);
  const columns = new Map<string, Column>();
  for (const name of compiled.modelColumns) {
    for (const asset of compiled.isPerAsset(name) ? compiled.assets : [undefined]) {
      columns.set(columnKey(name, asset), snapshot.column({ kind: 'name', name }, asset));
    }
  }
  return { columns, stableFrom: latestStableFrom([...columns.values()]) };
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
    (date) => computeFrame(compiled, histories, date),
    ({ columns }, served) => use({ columns, dates: served }),
  );
  const kept = frames.flatMap(({ columns, dates: served }) => {
    const asked = dates.filter((date) => date >= served[0] && date <= served[served.length - 1]);
    return asked.length > 0 ? use({ columns, dates: asked }) : [];
  });
  return [...madeAgain, ...kept];
}
