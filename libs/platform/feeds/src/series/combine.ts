import { Refusal, type SourceSeries } from '@leadline/domain';
import { SettingNeeded } from '../remedies';
import { Calendar, tidySeries } from './raw-series';
import type { TableSummary } from './table-series';

export interface FoundSeries {
  series: SourceSeries;
  table: TableSummary;
}

function concatenated<Items extends Int32Array | Float64Array>(
  create: new (length: number) => Items,
  parts: Items[],
): Items {
  const whole = new create(parts.reduce((length, part) => length + part.length, 0));
  parts.reduce((offset, part) => (whole.set(part, offset), offset + part.length), 0);
  return whole;
}

/** Pieces of one series, such as a sheet for each year. Refuses pieces that disagree. */
function merged(pieces: SourceSeries[]): SourceSeries {
  const [{ name, frequency, releases }] = pieces;
  if (pieces.length === 1) return pieces[0];
  if (pieces.some((piece) => piece.frequency !== frequency || !piece.releases !== !releases)) {
    throw new Refusal(`two different series are named "${name}"`);
  }
  const days = concatenated(
    Int32Array,
    pieces.map((piece) => piece.periods),
  );
  const values = concatenated(
    Float64Array,
    pieces.map((piece) => piece.values),
  );
  const allReleases =
    releases &&
    concatenated(
      Int32Array,
      pieces.flatMap((piece) => piece.releases ?? []),
    );
  return tidySeries({ name, days, values, releases: allReleases }, frequency, new Calendar());
}

function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): Item[][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return [...groups.values()];
}

/** Ways to tell apart series that share a header, plainest first. */
const NAMINGS: ((found: FoundSeries, first: FoundSeries) => string)[] = [
  ({ series }) => series.name,
  ({ series: { name, frequency } }, first) => (frequency === first.series.frequency ? name : `${name} (${frequency})`),
  ({ series, table }) => `${table.sheet ?? ''} ${series.name}`.trim(),
  ({ series, table }) => `${table.title ?? ''} ${series.name}`.trim(),
];

function namesakes(group: FoundSeries[]): SourceSeries[] {
  let firstRefusal: Refusal | undefined;
  for (const naming of NAMINGS) {
    try {
      const renamed = group.map((found) => ({ ...found.series, name: naming(found, group[0]) }));
      return groupBy(renamed, ({ name }) => name).map(merged);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      firstRefusal ??= error;
    }
  }
  const clash = `two columns or tables have the same name: ${firstRefusal?.message ?? ''}`;
  if (group.every(({ table }) => table === group[0].table))
    throw new Refusal(`${clash}. Choose one by its letter in \`valueColumns\``);
  const numbers = new Set(group.map(({ table }) => table.number));
  throw new SettingNeeded(
    clash,
    [...numbers].map((table) => ({ settings: { table } })),
  );
}

/** Names that differ only in case or a final stop, and share no row, are one series spelled two ways. */
function refuseMisspelling([first, ...others]: SourceSeries[]): void {
  const rowsOf = ({ periods, releases }: SourceSeries): string[] =>
    Array.from(periods, (period, at) => `${period} ${releases?.[at] ?? ''}`);
  const rows = new Set(others.length > 0 ? rowsOf(first) : []);
  const stray = others.find((other) => !rowsOf(other).some((row) => rows.has(row)));
  if (stray)
    throw new Refusal(`"${first.name}" and "${stray.name}" look like one series spelled two ways. Spell them alike`);
}

/** One series for each name, across all the tables of a file. */
export function combine(found: FoundSeries[]): SourceSeries[] {
  const all = groupBy(found, ({ series }) => series.name).flatMap(namesakes);
  groupBy(all, ({ name }) =>
    name
      .normalize('NFKC')
      .toLowerCase()
      .replace(/[.,;]$/, ''),
  ).forEach(refuseMisspelling);
  return all;
}
