import type { ReadSettings } from '@leadline/domain';
import { cellText, type Row } from '../cells/cell';
import type { Sheet } from '../formats/sheet';
import { LIMITS, refuseAbove } from '../limits';
import { planAcross } from './across';
import { planDown } from './down';
import type { Plan } from './plan';
import type { Report } from './report';
import { RowQueue } from './row-queue';
import { Table } from './table';

const SEARCHED_ROWS = 1000;
const SEARCHED_CELLS = 200_000;
const LATER_VIEWS = 10;

async function rowsInView(queue: RowQueue): Promise<Row[]> {
  const width = Math.max(1, ...(await queue.peek(40)).map((row) => row.length));
  return queue.peek(Math.max(40, Math.min(SEARCHED_ROWS, Math.ceil(SEARCHED_CELLS / width))));
}

/** `header` is the position of the stated header row, which is negative when there is none. */
function firstPlan(rows: Row[], settings: ReadSettings, header: number | undefined): Plan | undefined {
  for (let at = Math.max(0, header ?? 0); at < rows.length; at++) {
    const mayRunAcross = settings.layout !== 'down' && settings.dateColumn === undefined && (header ?? at) === at;
    const mayRunDown = settings.layout !== 'across' && at !== header;
    const plan =
      (mayRunAcross ? planAcross(rows, at, settings) : undefined) ??
      (mayRunDown ? planDown(rows, at, settings, header) : undefined);
    if (plan) return plan;
  }
  return undefined;
}

/** Looks a little further than the search goes, so that a refusal can say how many rows to skip. */
async function rowsBeforeLaterTable(queue: RowQueue, settings: ReadSettings): Promise<number | undefined> {
  for (let view = 0; view < LATER_VIEWS; view++) {
    const rows = await rowsInView(queue);
    const plan = firstPlan(rows, settings, undefined);
    if (plan) return queue.number - 1 + (plan.headerRows.at(0) ?? plan.start);
    rows.forEach(() => queue.skip());
  }
  return undefined;
}

function titleAbove(rows: Row[], plan: Plan): string | undefined {
  const lines = rows.slice(0, plan.headerRows[0] ?? plan.start).map((row) => row.map(cellText).filter(Boolean));
  return lines.findLast((cells) => cells.length === 1)?.[0].replace(/\s+/g, ' ');
}

/** Reads every table of the sheet into `tables`. */
export async function findTables(sheet: Sheet, settings: ReadSettings, report: Report, tables: Table[]): Promise<void> {
  const queue = new RowQueue(sheet);
  report.sheet = sheet.name;
  const pass = (row: Row, reason: string | undefined): void => {
    if (reason) report.leaveOut(row, queue.number, reason);
    queue.skip();
  };
  try {
    for (let left = settings.skipRows ?? 0; left > 0 && (await queue.peek(1)).length > 0; left--) {
      pass(queue.next ?? [], 'is skipped by `skipRows`');
    }
    let header = settings.headerRow === undefined ? undefined : settings.headerRow - queue.number;
    for (let rows = await rowsInView(queue); rows.length > 0; rows = await rowsInView(queue)) {
      const plan = firstPlan(rows, settings, header);
      header = undefined;
      if (!plan) {
        for (const row of rows) pass(row, 'is outside any table');
        if ((await queue.peek(1)).length === 0 || tables.some((table) => table.sheet === sheet)) continue;
        const searched = `No table starts in the first ${queue.number - 1} rows of ${sheet.name ?? 'the file'}`;
        const skipRows = await rowsBeforeLaterTable(queue, settings);
        report.note(
          skipRows === undefined ? searched : `${searched}. To read one further down, set \`skipRows: ${skipRows}\``,
        );
        return;
      }
      rows
        .slice(0, plan.start)
        .forEach((row, at) => pass(row, plan.headerRows.includes(at) ? undefined : 'is above the table'));
      const table = new Table(
        sheet,
        plan,
        titleAbove(rows, plan),
        plan.headerRows.map((at) => rows[at]),
        settings,
      );
      refuseAbove(tables.push(table), LIMITS.tables, 'tables');
      await table.fill(queue, report);
    }
  } finally {
    await queue.close();
  }
}
