import { formatDay, Refusal, type Day, type SourceSeries } from '@leadline/domain';
import { knownValue, RowWriter, type Rows } from './history';

/** One file or download of a feed, as it was read. */
export interface Instalment {
  source: string;
  /** When a file was last saved, in milliseconds since 1970. */
  modifiedAt?: number;
  series: SourceSeries[];
}

/** One series' part of an instalment. */
export interface Piece<Origin> {
  origin: Origin;
  series: SourceSeries;
}

/** Files that were saved less than this long after each other were copied together, in no meaningful order. */
const TOGETHER_MILLISECONDS = 1000;

const lastPeriod = ({ periods }: SourceSeries): Day => periods[periods.length - 1];

function newestDay({ series }: Instalment): Day {
  const newest = (each: SourceSeries): Day => each.releases?.reduce((a, b) => Math.max(a, b), 0) ?? lastPeriod(each);
  return series.reduce((day, each) => (each.periods.length > 0 ? Math.max(day, newest(each)) : day), -(2 ** 31));
}

/** Instalments that were saved together share a number, and later ones have a higher one. */
function numberArrivals(instalments: Instalment[]): Map<Instalment, number> {
  const arrivals = new Map<Instalment, number>();
  let [arrival, previous] = [0, -Infinity];
  for (const instalment of instalments.toSorted((a, b) => (a.modifiedAt ?? 0) - (b.modifiedAt ?? 0))) {
    const { modifiedAt = 0 } = instalment;
    if (modifiedAt - previous >= TOGETHER_MILLISECONDS) arrival++;
    arrivals.set(instalment, arrival);
    previous = modifiedAt;
  }
  return arrivals;
}

/** Whether one piece is the later by its content: it goes on past the other, and begins no sooner. */
function follows(later: SourceSeries, earlier: SourceSeries): boolean {
  return lastPeriod(later) > lastPeriod(earlier) && later.periods[0] >= earlier.periods[0];
}

function refuseUnclearOrder(pieces: Piece<Instalment>[], arrivals: Map<Instalment, number>): void {
  const said = new Map<Day, { value: number; piece: Piece<Instalment> }>();
  for (const piece of pieces.filter(({ series }) => !series.releases)) {
    const { name, frequency, periods, values } = piece.series;
    periods.forEach((period, row) => {
      const earlier = said.get(period);
      said.set(period, { value: values[row], piece });
      if (!earlier || earlier.value === values[row] || earlier.piece.series.frequency !== frequency) return;
      const { origin, series } = earlier.piece;
      const isSavedLater = arrivals.get(piece.origin) !== arrivals.get(origin);
      if (isSavedLater ? !follows(series, piece.series) : follows(piece.series, series)) return;
      throw new Refusal(
        `${origin.source} gives ${name} ${earlier.value} for ${formatDay(period)}, and ${piece.origin.source} gives ` +
          `${values[row]}. Leadline cannot tell which is the later delivery. Correct one of them, or remove it`,
      );
    });
  }
}

/**
 * Puts the instalments of one fetch in the order of their delivery, by when they were saved and then by their newest
 * period, and gathers each series' pieces. Refuses if two disagree on a value and their order is in doubt.
 */
export function orderInstalments<Origin extends Instalment>(
  instalments: Origin[],
): { ordered: Origin[]; pieces: Map<string, Piece<Origin>[]> } {
  const arrivals = numberArrivals(instalments);
  const ordered = instalments
    .map((instalment) => ({ instalment, arrival: arrivals.get(instalment) ?? 0, day: newestDay(instalment) }))
    .sort((a, b) => a.arrival - b.arrival || a.day - b.day)
    .map(({ instalment }) => instalment);
  const pieces = new Map<string, Piece<Origin>[]>();
  for (const origin of ordered) {
    for (const series of origin.series.filter(({ periods }) => periods.length > 0)) {
      const own = pieces.get(series.name) ?? [];
      own.push({ origin, series });
      pieces.set(series.name, own);
    }
  }
  for (const own of pieces.values()) if (own.length > 1) refuseUnclearOrder(own, arrivals);
  return { ordered, pieces };
}

/** Pieces that agree with each other and with the store. They are checked and dated as one, so a folder loads as one file would. */
export class JoinedPieces<Origin> {
  readonly pieces: Piece<Origin>[];
  readonly series: SourceSeries;
  /** Each period's value, and the place of the first piece that has it. */
  private readonly cells = new Map<Day, { value: number; place: number }>();

  /** Takes as many of the pieces from `start` on as can be joined, and at least one. */
  constructor(all: Piece<Origin>[], start: number, stored: Rows | undefined) {
    const first = all[start].series;
    let end = start;
    while (all.length > start + 1 && end < all.length && this.agrees(all[end].series, first, stored)) {
      const { periods, values } = all[end].series;
      periods.forEach((period, row) => {
        if (!this.cells.has(period)) this.cells.set(period, { value: values[row], place: end - start });
      });
      end++;
    }
    this.pieces = all.slice(start, Math.max(end, start + 1));
    this.series = first;
    if (this.pieces.length === 1) return;
    const periods = Int32Array.from(this.cells.keys()).sort();
    const values = Float64Array.from(periods, (period) => this.cells.get(period)?.value ?? NaN);
    this.series = { ...first, periods, values };
  }

  /** Gives each piece the planned rows that it brought. */
  split(rows: Rows): Rows[] {
    if (this.pieces.length === 1) return [rows];
    const writers = this.pieces.map(({ series }) => new RowWriter(series.periods.length));
    rows.periods.forEach((period, row) => writers[this.cells.get(period)?.place ?? 0].copy(rows, row));
    return writers.map((writer) => writer.finish());
  }

  private agrees({ periods, values, releases, frequency }: SourceSeries, first: SourceSeries, stored?: Rows): boolean {
    if (releases || frequency !== first.frequency) return false;
    return periods.every((period, row) => {
      const known = this.cells.get(period)?.value ?? (stored ? knownValue(stored, period, Infinity) : NaN);
      return Number.isNaN(known) || known === values[row];
    });
  }
}
