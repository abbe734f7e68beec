import { read, SSF, type CellObject, type WorkBook } from '@e965/xlsx';
import { formatDay, errorMessage, Refusal } from '@leadline/domain';
import { Unzip, UnzipInflate } from 'fflate';
import { cellFromValue, type Cell, type Row } from '../cells/cell';
import { spreadsheetEpoch } from '../cells/dates';
import { LIMITS, refuseAbove, refuseExpansion } from '../limits';
import type { Sheet } from './sheet';

const isDateFormat = (SSF as { is_date: (format: string) => boolean }).is_date;
const ERROR_TEXTS: Partial<Record<number, string>> = { 0x17: '#REF!', 0x1d: '#NAME?' };

/** Counts what really comes out, since the sizes that a zip file declares can be false. */
function refuseZipBomb(bytes: Uint8Array): void {
  let total = 0;
  const unzip = new Unzip((file) => {
    refuseExpansion(bytes.length, file.originalSize ?? 0, LIMITS.documentBytes);
    file.ondata = (error, chunk) => {
      if (error) throw error;
      refuseExpansion(bytes.length, (total += chunk.length), LIMITS.documentBytes);
    };
    file.start();
  });
  unzip.register(UnzipInflate);
  for (let start = 0; start < bytes.length; start += 16_384) unzip.push(bytes.subarray(start, start + 16_384));
}

function openWorkbook(bytes: Buffer): WorkBook {
  try {
    if (bytes.toString('latin1', 0, 2) === 'PK') refuseZipBomb(bytes);
    return read(bytes, { dense: true, cellNF: true, cellText: false, cellHTML: false, raw: true, sheetStubs: true });
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(
      `it is not a readable workbook (${errorMessage(error)}). If it is a zip archive, unpack it first`,
    );
  }
}

function cellReader(countsFrom1904: boolean, percentAsFraction: boolean): (cell: CellObject | undefined) => Cell {
  const epoch = spreadsheetEpoch(countsFrom1904);
  const kinds = new Map<string, 'date' | 'percent' | 'number'>();
  const classify = (format: string): string => {
    const percent = format.replace(/"[^"]*"|\\./g, '').includes('%');
    kinds.set(format, isDateFormat(format) ? 'date' : percent ? 'percent' : 'number');
    return kinds.get(format) ?? 'number';
  };
  return (cell) => {
    if (cell?.f !== undefined && (cell.t === 'z' || cell.v === undefined)) return `=${cell.f} (never calculated)`;
    if (cell?.v === undefined || cell.t === 'z') return '';
    if (cell.t === 'e') return ERROR_TEXTS[Number(cell.v)] ?? '#N/A';
    if (cell.v instanceof Date) return cellFromValue(cell.v);
    if (typeof cell.v !== 'number') return String(cell.v);
    if (Number.isNaN(cell.v)) return '(unreadable)';
    const format = String(cell.z ?? '');
    const kind = kinds.get(format) ?? classify(format);
    if (kind === 'percent' && !percentAsFraction) return Number((cell.v * 100).toPrecision(15));
    if (kind !== 'date' || Math.abs(cell.v) > 1e6) return cell.v;
    // Excel counts a 29 February 1900 that never was.
    const beforePhantomDay = !countsFrom1904 && cell.v >= 1 && cell.v < 60;
    return formatDay(epoch + Math.floor(cell.v + 1e-6) + Number(beforePhantomDay));
  };
}

export function excelSheets(bytes: Buffer, percentAsFraction: boolean, wanted: string | undefined): Sheet[] {
  const workbook = openWorkbook(bytes);
  const countsFrom1904 = Boolean(workbook.Workbook?.WBProps?.date1904);
  const toCell = cellReader(countsFrom1904, percentAsFraction);
  const names = workbook.SheetNames.filter((name, at) => name === wanted || !workbook.Workbook?.Sheets?.[at]?.Hidden);
  return names.map((name) => {
    const sheet = Object.hasOwn(workbook.Sheets, name) ? workbook.Sheets[name] : {};
    const grid = (sheet['!data'] ?? []) as ((CellObject | undefined)[] | undefined)[];
    function* batches(): Generator<Row[]> {
      refuseAbove(grid.length, 2 ** 20, 'rows in a sheet');
      // A label merged down several rows belongs to each of them.
      for (const { s: first, e: last } of sheet['!merges'] ?? []) {
        const label = grid[first.r]?.[first.c];
        if (label?.t !== 's' && !isDateFormat(String(label?.z ?? ''))) continue;
        for (const row of grid.slice(first.r + 1, last.r + 1)) if (row) row[first.c] = label;
      }
      for (let start = 0; start < grid.length; start += 1000) {
        yield Array.from(grid.slice(start, start + 1000), (row) => Array.from(row ?? [], toCell));
      }
    }
    const siblings = new Set(workbook.SheetNames.filter((other) => other !== name));
    return { name, siblings, countsFrom1904, description: 'a workbook', batches: batches() };
  });
}
