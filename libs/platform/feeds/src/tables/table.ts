import { Refusal, type ReadSettings } from '@leadline/domain';
import { isBlankRow, quoted, cellText, type Row } from '../cells/cell';
import { isClockTime, isPartOfYear, readDate } from '../cells/dates';
import { isMissing, isNumber, isWords } from '../cells/numbers';
import { namesDate, namesSheet, namesSummary } from '../cells/vocabulary';
import type { Sheet } from '../formats/sheet';
import { isPeriodRow } from './across';
import { BlockStore } from './block-store';
import { looksLikeBrokenDate } from './down';
import { describeColumn, type Plan } from './plan';
import type { Report } from './report';
import type { RowQueue } from './row-queue';

const INTERRUPTION_ROWS = 30;

const rowSignature = (row: Row): string => row.map(cellText).join('\t').trimEnd();

/** Whether a row is a note that its own commas have cut into cells. */
function isSentence([first, ...rest]: Row): boolean {
  const opening = cellText(first);
  return (
    /^[#*]|[:.]\s/.test(opening) || opening.split(' ').length > 3 || rest.some((cell) => /^ \p{Ll}/u.test(String(cell)))
  );
}

/** One table of a sheet. It takes rows until another table begins, and says why it passes any over. */
export class Table {
  readonly stores: BlockStore[];
  firstRow = 0;
  lastRow = 0;
  private readonly headers: Set<string>;
  private afterBlank = false;
  /** The last row that is known to begin no other table. */
  private searchedTo = 0;

  constructor(
    readonly sheet: Sheet,
    readonly plan: Plan,
    /** The line of text above the table. */
    readonly title: string | undefined,
    headerRows: Row[],
    settings: ReadSettings,
  ) {
    this.stores = plan.blocks.map((block) => new BlockStore(block, settings));
    this.headers = new Set(headerRows.map(rowSignature));
  }

  async fill(queue: RowQueue, report: Report): Promise<void> {
    while ((await queue.peek(1)).length > 0) {
      let row: Row | undefined;
      while ((row = queue.next) && this.take(row, queue.number)) queue.skip();
      if (!row) continue;
      const ahead = await queue.peek(INTERRUPTION_ROWS);
      if (this.lastRow > 0 && queue.number > this.searchedTo && this.anotherBegins(ahead, queue.number)) return;
      report.leaveOut(row, queue.number, this.reasonToPass(ahead, queue.number));
      queue.skip();
    }
  }

  /** Whether this is a workbook's table of contents, which has one row for each of the other sheets. */
  listsSheets(): boolean {
    const { siblings } = this.sheet;
    const [{ labels, length }] = this.stores;
    if (!siblings?.size || this.plan.unfold) return false;
    return labels.some(
      ({ column, texts }) =>
        texts.length === length &&
        (namesSheet(column.name) || texts.filter((text) => siblings.has(text)).length > length / 2),
    );
  }

  private take(row: Row, number: number): boolean {
    if (!(this.plan.unfold ? this.takeAcross(row, number, this.plan.unfold) : this.takeDown(row, number))) {
      const blank = isBlankRow(row);
      this.afterBlank ||= blank;
      return blank;
    }
    this.checkWidth(row, number);
    this.firstRow ||= number;
    this.lastRow = number;
    this.afterBlank = false;
    return true;
  }

  private takeDown(row: Row, number: number): boolean {
    let undated: BlockStore | undefined;
    let taken = false;
    for (const store of this.stores) {
      const date = store.readDateText(row);
      if (store.isDate(date)) {
        store.add(row, date, number);
        taken = true;
      } else if (store.block.values.some(({ index }) => isNumber(row[index]))) undated = store;
    }
    if (taken && undated) this.refuseUndated(undated, row, number);
    return taken;
  }

  private takeAcross(row: Row, number: number, unfold: (row: Row) => Row[]): boolean {
    if (!this.hasNumbers(row) || this.repeatsHeader(row) || (this.afterBlank && isPeriodRow(row))) return false;
    const [store] = this.stores;
    const cells = unfold(row);
    if (!store.isDate(store.readDateText(cells[0]))) return false;
    for (const cell of cells) store.add(cell, store.readDateText(cell), number);
    return true;
  }

  /** In delimited text, a stray delimiter moves every later value into the wrong column. */
  private checkWidth(row: Row, number: number): void {
    const { width } = this.plan;
    const { delimiter } = this.sheet;
    if (width === undefined || delimiter === undefined || row.length === width) return;
    if (row.length < width ? delimiter !== ' ' : row.slice(width).every(isMissing)) return;
    throw new Refusal(
      `row ${number} has ${row.length} cells under a header of ${width}: ${quoted(row.join(delimiter))}. ` +
        'A value that holds the delimiter needs quotation marks, and every column needs a header',
    );
  }

  private hasNumbers(row: Row): boolean {
    return this.plan.valueIndexes.some((index) => isNumber(row[index]));
  }

  private isData(row: Row): boolean {
    if (this.plan.unfold) return this.hasNumbers(row) && !isPeriodRow(row);
    return this.stores.some((store) => store.isDate(store.readDateText(row)));
  }

  private repeatsHeader(row: Row): boolean {
    return this.headers.has(rowSignature(row));
  }

  /** Whether the rows ahead reach a new header before they reach more of this table. */
  private anotherBegins(ahead: Row[], number: number): boolean {
    let setApart = this.afterBlank;
    let titled = false;
    for (const [at, row] of ahead.entries()) {
      this.searchedTo = number + at;
      const filled = row.filter((cell) => cellText(cell) !== '');
      if (this.isData(row)) return false;
      if (this.repeatsHeader(row)) return titled;
      if (isPeriodRow(row) || row.filter(isPartOfYear).length > 2) return true;
      const isHeader = filled.length > 1 || this.plan.valueIndexes.some((index) => isWords(row[index]));
      const announced = filled.some(namesDate) && !filled.some((cell) => readDate(cell));
      if (isHeader && (announced || (setApart && !isSentence(filled) && !filled.some(isNumber)))) return true;
      if (this.hasNumbers(row)) return false;
      setApart ||= filled.length === 0;
      titled ||= setApart && filled.length === 1;
    }
    return false;
  }

  private reasonToPass([row, ...ahead]: Row[], number: number): string {
    if (this.repeatsHeader(row)) return 'repeats the header';
    if (cellText(row[0]).startsWith('#') && !isMissing(row[0])) return 'is a comment';
    if (!this.hasNumbers(row)) return 'holds no values';
    if (row.some((cell) => isWords(cell) && namesSummary(cell))) return 'is a summary';
    const [store] = this.stores;
    const date = store.readDateText(this.plan.unfold?.(row)[0] ?? row);
    const next = ahead.find((other) => !isBlankRow(other)) ?? [];
    const isLast = !this.isData(next) && !(date === '' && this.hasNumbers(next) && store.readDateText(next) === '');
    if (isClockTime(date) && (this.lastRow === 0 ? this.isData(next) : isLast)) return 'has a time and no date';
    const isNote = /\p{L}{2}.*[: ]|©/u.test(cellText(row.find((cell) => cellText(cell) !== '')));
    if (looksLikeBrokenDate(date) || !isLast || !(this.afterBlank || isNote)) this.refuseUndated(store, row, number);
    return 'has no date';
  }

  private refuseUndated(store: BlockStore, row: Row, number: number): never {
    const date = store.readDateText(this.plan.unfold?.(row)[0] ?? row);
    const problem = date === '' ? 'the row has values but no date' : `${quoted(date)} is not a date`;
    throw new Refusal(`row ${number}, ${describeColumn(store.block.date)}: ${problem}`);
  }
}
