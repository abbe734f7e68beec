import type { ReadSettings } from '@leadline/domain';
import { cellText, type Row } from '../cells/cell';
import { readDate } from '../cells/dates';
import { Growable, NumberColumn, TextColumn } from './columns';
import type { Block } from './plan';

/** Every row of one block, in columns. What they mean is decided once all are in. */
export class BlockStore {
  readonly dates: TextColumn;
  readonly labels: TextColumn[];
  readonly values: NumberColumn[];
  readonly releases?: TextColumn;
  readonly releaseEnds?: TextColumn;
  private readonly texts: TextColumn[];
  /** Pairs of position and row number, wherever the numbering jumps. */
  private readonly jumps = new Growable(Int32Array);
  private nextRow = -1;
  /** Whether the dates are plain numbers. Among dates that are spelled out, a count such as 45000 is no date. */
  private bareDates?: boolean;

  constructor(
    readonly block: Block,
    settings: ReadSettings,
  ) {
    this.dates = new TextColumn(block.date);
    this.labels = block.labels.map((column) => new TextColumn(column));
    this.values = block.values.map((column) => new NumberColumn(column, settings));
    this.releases = block.release && new TextColumn(block.release);
    this.releaseEnds = block.releaseEnd && new TextColumn(block.releaseEnd);
    this.texts = [...this.labels, this.releases, this.releaseEnds].filter((column) => column !== undefined);
  }

  get length(): number {
    return this.dates.ids.length;
  }

  readDateText(row: Row): string {
    return this.block.dateText ? this.block.dateText(row) : cellText(row[this.block.date.index]);
  }

  isDate(text: string): boolean {
    if (this.dates.find(text) !== undefined) return true;
    const date = readDate(text, this.bareDates ?? true);
    this.bareDates ??= date && Boolean(date.bare);
    return date !== undefined;
  }

  add(row: Row, dateText: string, number: number): void {
    if (number !== this.nextRow) {
      this.jumps.push(this.length);
      this.jumps.push(number);
    }
    this.nextRow = number + 1;
    this.dates.add(dateText, number);
    for (const text of this.texts) text.add(cellText(row[text.column.index]), number);
    for (const values of this.values) values.add(row[values.column.index], number);
  }

  rowNumberAt(position: number): number {
    const jumps = this.jumps.view();
    const jump = jumps.findLastIndex((start, at) => at % 2 === 0 && start <= position);
    return jumps[jump + 1] + position - jumps[jump];
  }
}
