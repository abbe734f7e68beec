import { didYouMean, Refusal } from '@leadline/domain';
import { columnLetter, type Row } from '../cells/cell';

export interface Column {
  index: number;
  /** Empty when the column has no header. */
  name: string;
}

/** Columns that share one column of dates. A side-by-side table has several blocks. */
export interface Block {
  date: Column;
  /** For a date that is spread over year, month and day columns. */
  dateText?: (row: Row) => string;
  values: Column[];
  labels: Column[];
  release?: Column;
  releaseEnd?: Column;
  /** A name written once, beside or above the data. */
  subject?: string;
  /** The labels are the dimensions of an SDMX key. */
  dottedKey?: boolean;
}

/** How to read one table, decided from its first rows. Positions count from the first row in view. */
export interface Plan {
  layout: 'down' | 'across';
  headerRows: number[];
  start: number;
  /** The number of cells in the header, where there is one. */
  width?: number;
  blocks: Block[];
  /** For periods that run across: turns a row into one row for each period, which the block describes. */
  unfold?: (row: Row) => Row[];
  /** Where a row has its values, before any unfolding. */
  valueIndexes: number[];
  ignored: { column: Column; reason: string; holdsDates?: boolean }[];
}

export function describeColumn({ index, name }: Column): string {
  return name === '' ? `column ${columnLetter(index)}` : `column ${JSON.stringify(name)}`;
}

/** How a setting refers to a column: by its header where that needs no quoting, and otherwise by its letter. */
export function columnReference({ index, name }: Column): string {
  return /^\p{L}[\p{L}\d_]*$/u.test(name) ? name : columnLetter(index);
}

function isColumn(column: Column, reference: string): boolean {
  return column.name.toLowerCase() === reference.trim().toLowerCase();
}

/** Finds a column by its header, or else by its letter. */
export function findColumn(columns: Column[], reference: string): Column {
  const found =
    columns.find((column) => isColumn(column, reference)) ??
    columns.find(({ index }) => columnLetter(index) === reference);
  if (found) return found;
  const names = columns.map(({ name }) => name);
  throw new Refusal(`it has no column ${JSON.stringify(reference)}.${didYouMean(reference, names)}`);
}
