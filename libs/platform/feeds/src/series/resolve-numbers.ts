import { type ReadSettings } from '@leadline/domain';
import { quoted, cellText } from '../cells/cell';
import type { DecimalMark } from '../cells/numbers';
import type { BlockStore } from '../tables/block-store';
import type { NumberColumn } from '../tables/columns';
import { describeColumn } from '../tables/plan';
import type { Report } from '../tables/report';

const MARKS: DecimalMark[] = ['point', 'comma'];
const USUAL_SENTINELS = new Set([-99.99, -999, -999.9, -999.99, -9999, -9999.9, -9999.99, -99999, -999999]);

export interface NumberContext {
  settings: ReadSettings;
  report: Report;
  delimiter: string | undefined;
  dottedDates: boolean;
  /** The mark that all the other columns of the table agree on. */
  tableMark: DecimalMark | undefined;
}

export function markProvenBy(columns: NumberColumn[]): DecimalMark | undefined {
  const marks = MARKS.filter((mark) => columns.some(({ proofs }) => proofs[mark]));
  return marks.length === 1 ? marks[0] : undefined;
}

function chooseMark(column: NumberColumn, context: NumberContext): DecimalMark | undefined {
  const { proofs, doubts } = column;
  const stated = context.settings.decimal;
  const contrary = stated && proofs[stated === 'point' ? 'comma' : 'point'];
  if (contrary) column.refuse(contrary, `is not a number with \`decimal: ${stated}\``);
  if (proofs.point && proofs.comma) {
    const [earlier, later] = [proofs.point, proofs.comma].sort((a, b) => a.row - b.row);
    column.refuse(later, `has another decimal mark than ${quoted(earlier.cell)} in row ${earlier.row}`);
  }
  const mark = stated ?? markProvenBy([column]) ?? context.tableMark;
  const doubt = doubts.comma ?? doubts.point;
  if (mark ?? !doubt) return mark;
  // Semicolons and dotted dates come from the countries that write 1.234 for a thousand and more.
  const continental = context.delimiter === ';' || context.dottedDates;
  if (!continental && (!doubts.comma || (context.delimiter === ',' && !doubts.point))) return 'point';
  return column.refuse(
    doubt,
    'is ambiguous: its mark could be decimal or group thousands',
    MARKS.map((decimal) => ({ settings: { decimal } })),
  );
}

/** A -999 far below every other value is nearly always a gap, but only the user can say. */
function refuseUndeclaredSentinel(store: BlockStore, column: NumberColumn): void {
  const values = column.values.view();
  let lowest = Infinity;
  let nextLowest = Infinity;
  for (const value of values) {
    if (value < lowest) [lowest, nextLowest] = [value, lowest];
    else if (value > lowest && value < nextLowest) nextLowest = value;
  }
  if (!USUAL_SENTINELS.has(lowest) || nextLowest < lowest / 2) return;
  const row = store.rowNumberAt(values.indexOf(lowest));
  column.refuse({ cell: lowest, row }, 'looks like a mark for a missing value', [
    { settings: { missing: [String(lowest)] } },
    { settings: { missing: [] }, meaning: 'if it is real' },
  ]);
}

/** Settles the column's doubtful numbers and its missing-value marks, in place. */
export function resolveNumbers(
  store: BlockStore,
  column: NumberColumn,
  context: NumberContext,
): DecimalMark | undefined {
  const { settings, report } = context;
  const values = column.values.view();
  if (column.stray) {
    const isQuantity = /^\W{0,3}\d/.test(cellText(column.stray.cell));
    if (
      isQuantity ||
      store.values.length === 1 ||
      settings.valueColumns ||
      values.some((value) => !Number.isNaN(value))
    ) {
      const text = cellText(column.stray.cell);
      const remedy = {
        settings: { missing: [...(settings.missing ?? []), text] },
        meaning: 'if it marks a missing value',
      };
      // Text with digits in it is a mistyped value, which listing as missing would lose.
      column.refuse(column.stray, 'is not a number', /^[^\d,`\p{Cc}]{1,40}$/u.test(text) ? [remedy] : []);
    }
    report.note(`Left out ${describeColumn(column.column)}, which holds text such as ${quoted(column.stray.cell)}`);
  }
  const mark = chooseMark(column, context);
  const grouped = mark && column.doubts[mark === 'point' ? 'comma' : 'point'];
  for (const position of grouped?.positions ?? []) values[position] = Number((values[position] * 1000).toPrecision(15));
  const sentinels = new Set(settings.missing ? settings.missing.filter(Boolean).map(Number) : report.declaredMissing);
  if (sentinels.size > 0) values.forEach((value, at) => (values[at] = sentinels.has(value) ? NaN : value));
  if (!settings.missing) refuseUndeclaredSentinel(store, column);
  return mark;
}
