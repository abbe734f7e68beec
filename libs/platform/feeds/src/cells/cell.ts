/** A cell is a number only where the format types it so, as a workbook does. Typed dates arrive as ISO text. */
export type Cell = string | number;
/** A row may be shorter than its neighbours. */
export type Row = readonly (Cell | undefined)[];

export function cellText(cell: Cell | undefined): string {
  return cell === undefined ? '' : String(cell).trim();
}

/** Normalises a name, and removes invisible characters and those that would control a terminal. */
export function cleanName(cell: Cell | undefined): string {
  return cellText(cell)
    .normalize()
    .replace(/\p{Cf}/gu, '')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
}

export function isBlankRow(row: Row): boolean {
  return row.every((cell) => cellText(cell) === '');
}

/** Quotes a cell for a message, cut short and with control characters escaped. */
export function quoted(cell: Cell | undefined): string {
  const text = cellText(cell);
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 59)}…` : text);
}

/** Names a column as spreadsheets do: A, B, ..., AA. */
export function columnLetter(index: number): string {
  return (index < 26 ? '' : columnLetter(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));
}

/** A value from JSON, Parquet or a database. */
export function cellFromValue(value: unknown): Cell {
  if (typeof value === 'string') return value;
  if (typeof value === 'number') return Number.isNaN(value) ? '' : value;
  if (typeof value === 'bigint') return Number(value);
  if (typeof value === 'boolean') return String(value);
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? 'invalid date' : value.toISOString();
  return value === null || value === undefined ? '' : '[nested]';
}
