import type { Table } from '@leadline/domain';
import Papa from 'papaparse';

/** Text that a spreadsheet could take for a formula. Numbers are never tested. */
const FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/;

/** Without it, Excel misreads UTF-8. */
export const BYTE_ORDER_MARK = '\uFEFF';

export function csvLines(lines: unknown[][]): string {
  return `${Papa.unparse(lines, { escapeFormulae: FORMULA })}\r\n`;
}

export function toCsv({ columns, rows }: Table): string {
  return BYTE_ORDER_MARK + csvLines([columns, ...rows]);
}
