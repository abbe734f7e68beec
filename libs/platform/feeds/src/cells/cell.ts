/** A number is one that the format itself typed. Typed dates arrive as ISO text. */
export type Cell = string | number;
/** May be shorter than its neighbours. */
export type Row = readonly (Cell | undefined)[];

export function textOf(cell: Cell | undefined): string {
  return cell === undefined ? '' : String(cell).trim();
}

/** One spelling for a name, without what cannot be seen or should not reach a terminal. */
export function nameFrom(cell: Cell | undefined): string {
  return textOf(cell)
    .normalize()
    .replace(/\p{Cf}/gu, '')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
}

export function isBlankRow(row: Row): boolean {
  return row.every((cell) => textOf(cell) === '');
}

/** For a message: short, and with control characters escaped. */
export function quoted(cell: Cell | undefined): string {
  const text = textOf(cell);
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 59)}…` : text);
}

/** As spreadsheets letter them: A, B, ..., AA. */
export function columnLetter(index: number): string {
  return (index < 26 ? '' : columnLetter(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));
}

/** A value from JSON, Parquet or a database. */
export function cellOf(value: unknown): Cell {
  if (typeof value === 'string') return value;
  if (typeof value === 'number') return Number.isNaN(value) ? '' : value;
  if (typeof value === 'bigint') return Number(value);
  if (typeof value === 'boolean') return String(value);
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? 'invalid date' : value.toISOString();
  return value === null || value === undefined ? '' : '[nested]';
}
