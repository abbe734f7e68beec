import type { ReadSettings } from '@leadline/domain';
import { quoted, cellText, type Cell } from '../cells/cell';
import { isMissing, readNumber, type DecimalMark } from '../cells/numbers';
import { LIMITS, refuseAbove } from '../limits';
import { SettingNeeded, type Remedy } from '../remedies';
import { describeColumn, type Column } from './plan';

/** Grows in large steps, because pages that are never written cost no memory and outgrown copies do. */
export class Growable<Items extends Int32Array | Float64Array> {
  length = 0;
  private items: Items;

  constructor(private readonly create: new (length: number) => Items) {
    this.items = new create(16);
  }

  push(item: number): void {
    if (this.length === this.items.length) {
      const larger = new this.create(this.length * (this.length >= 2 ** 16 && this.length < 2 ** 24 ? 16 : 4));
      larger.set(this.items);
      this.items = larger;
    }
    this.items[this.length++] = item;
  }

  view(): Items {
    return this.items.subarray(0, this.length) as Items;
  }
}

/** Keeps each distinct text once, so that dates and names are parsed once however often they repeat. */
export class TextColumn {
  readonly texts: string[] = [];
  readonly firstRows: number[] = [];
  readonly ids = new Growable(Int32Array);
  private readonly known = new Map<string, number>();
  private lastId = -1;

  constructor(readonly column: Column) {}

  find(text: string): number | undefined {
    // Sorted files repeat the last text, or go on to the next.
    if (this.lastId >= 0 && this.texts[this.lastId] === text) return this.lastId;
    if (this.lastId + 1 < this.texts.length && this.texts[this.lastId + 1] === text) return ++this.lastId;
    const id = this.known.get(text);
    if (id !== undefined) this.lastId = id;
    return id;
  }

  add(text: string, row: number): void {
    this.ids.push(this.find(text) ?? this.learn(text, row));
  }

  private learn(text: string, row: number): number {
    refuseAbove(this.texts.length + 1, LIMITS.distinctTexts, `different texts in ${describeColumn(this.column)}`);
    // V8 keeps a longer slice as a view, which would hold on to its whole chunk of the file.
    const own = text.length > 12 ? Buffer.from(text).toString() : text;
    this.lastId = this.texts.push(own) - 1;
    this.firstRows.push(row);
    this.known.set(own, this.lastId);
    return this.lastId;
  }
}

export interface LocatedCell {
  cell: Cell | undefined;
  row: number;
}

/** Ascending positions, kept as runs: a column written to three decimals is doubtful from top to bottom. */
class Positions {
  private readonly edges = new Growable(Int32Array);
  private end = -1;

  add(position: number): void {
    if (position !== this.end) {
      if (this.end >= 0) this.edges.push(this.end);
      this.edges.push(position);
    }
    this.end = position + 1;
  }

  *[Symbol.iterator](): Generator<number> {
    const edges = this.edges.view();
    for (let run = 0; run < edges.length; run += 2) {
      const end = run + 1 < edges.length ? edges[run + 1] : this.end;
      for (let position = edges[run]; position < end; position++) yield position;
    }
  }
}

/** Reads numbers as they come, and keeps the evidence that settles the doubtful ones at the end. */
export class NumberColumn {
  readonly values = new Growable(Float64Array);
  readonly proofs: Partial<Record<DecimalMark, LocatedCell>> = {};
  readonly doubts: Partial<Record<DecimalMark, LocatedCell & { positions: Positions }>> = {};
  /** The first cell that is neither a number nor missing. */
  stray?: LocatedCell;
  private readonly missing: Set<string> | undefined;
  private readonly percentAsFraction: boolean;

  constructor(
    readonly column: Column,
    settings: ReadSettings,
  ) {
    this.missing = settings.missing && new Set(settings.missing);
    this.percentAsFraction = settings.percent === 'fraction';
  }

  add(cell: Cell | undefined, row: number): void {
    const absent = cell === '' || this.missing?.has(cellText(cell));
    const number = absent ? undefined : readNumber(cell, this.percentAsFraction);
    if (!number) {
      if (!absent && !isMissing(cell)) this.stray ??= { cell, row };
    } else if (number.proves) {
      this.proofs[number.proves] ??= { cell, row };
    } else if (number.doubtful && !this.proofs[number.doubtful]) {
      const doubts = (this.doubts[number.doubtful] ??= { cell, row, positions: new Positions() });
      doubts.positions.add(this.values.length);
    }
    this.values.push(number ? number.value : NaN);
  }

  refuse({ cell, row }: LocatedCell, problem: string, remedies: Remedy[] = []): never {
    throw new SettingNeeded(`row ${row}, ${describeColumn(this.column)}: ${quoted(cell)} ${problem}`, remedies);
  }
}
