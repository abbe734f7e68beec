import { isBlankRow, cellText, type Row } from '../cells/cell';

const LISTED_ROWS = 1000;

export interface LeftOutRow {
  sheet?: string;
  row: number;
  reason: string;
  text: string;
}

/** What was passed over while reading, for the preview. */
export class Report {
  /** Only the first thousand rows are listed. */
  readonly leftOut: LeftOutRow[] = [];
  leftOutCount = 0;
  readonly notes = new Set<string>();
  /** Numbers that a title or footer says stand for missing values. */
  readonly declaredMissing = new Set<number>();
  sheet?: string;

  leaveOut(row: Row, number: number, reason: string): void {
    if (isBlankRow(row)) return;
    const text = row
      .map(cellText)
      .filter(Boolean)
      .join(' | ')
      .replace(/\p{Cc}+/gu, ' ')
      .slice(0, 300);
    if (/missing|not available/i.test(text)) {
      for (const [mark] of text.matchAll(/-9[9.]*9|9{4}[9.]*(?<!\.)/g)) this.declaredMissing.add(Number(mark));
    }
    if (this.leftOutCount++ < LISTED_ROWS) this.leftOut.push({ sheet: this.sheet, row: number, reason, text });
  }

  note(text: string): void {
    if (this.notes.size < LISTED_ROWS) this.notes.add(text);
  }
}
