import { appendFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { extname } from 'node:path';
import type { OperationsClient } from '@leadline/client';
import { errorMessage, parseDay, Refusal, type Revision } from '@leadline/domain';
import { BYTE_ORDER_MARK, csvLines } from '@leadline/runtime';
import { fileWriter, ParquetWriter, type SchemaElement } from 'hyparquet-writer';

interface Row extends Revision {
  series: string;
  simulated: boolean;
}

interface TableFile {
  add(rows: Row[]): Promise<void> | void;
  finish(): Promise<void> | void;
}

const TEXT = { type: 'BYTE_ARRAY', converted_type: 'UTF8' } as const;
const DATE = { type: 'INT32', converted_type: 'DATE' } as const;
const COLUMNS: [keyof Row, SchemaElement][] = [
  ['series', { name: 'series', ...TEXT }],
  ['period', { name: 'period', ...DATE }],
  ['value', { name: 'value', type: 'DOUBLE' }],
  ['releasedOn', { name: 'released_on', ...DATE }],
  ['basis', { name: 'basis', ...TEXT }],
  ['simulated', { name: 'simulated', type: 'BOOLEAN' }],
];

function csvFile(path: string): TableFile {
  writeFileSync(path, BYTE_ORDER_MARK + csvLines([COLUMNS.map(([, { name }]) => name)]));
  return {
    add: (rows) => appendFileSync(path, csvLines(rows.map((row) => COLUMNS.map(([key]) => row[key])))),
    finish: () => undefined,
  };
}

function parquetFile(path: string): TableFile {
  const schema: SchemaElement[] = [
    { name: 'root', num_children: COLUMNS.length },
    ...COLUMNS.map(([, column]) => ({ ...column, repetition_type: 'OPTIONAL' as const })),
  ];
  const writer = new ParquetWriter({ writer: fileWriter(path), schema });
  return {
    add(rows) {
      const columnData = COLUMNS.map(([key, { name, converted_type: type }]) => ({
        name,
        data: rows.map((row) => (type === 'DATE' ? parseDay(row[key] as string) : row[key])),
      }));
      return writer.write({ columnData, rowGroupSize: rows.length });
    },
    finish: () => writer.finish(),
  };
}

const FORMATS = new Map([
  ['.csv', csvFile],
  ['.parquet', parquetFile],
]);

export interface Export {
  path: string;
  series: { name: string; simulated: boolean }[];
  asOf?: string;
  /** Every release of each period, and not only the one in force. */
  revisions?: boolean;
}

/** Writes one series at a time, and gives the number of rows. */
export async function exportSeries(
  client: OperationsClient,
  { path, series, asOf, revisions }: Export,
): Promise<number> {
  const open = FORMATS.get(extname(path).toLowerCase());
  if (!open) throw new Refusal(`${path}: the name must end in .csv or .parquet`);
  const partial = `${path}.${process.pid}.part`;
  let count = 0;
  try {
    const file = open(partial);
    for (const { name, simulated } of series) {
      const rows = (await client.ledger.revisions(name, asOf))
        .filter(({ period, value }, at, all) => revisions ?? (value !== null && all.at(at + 1)?.period !== period))
        .map((row) => ({ ...row, series: name, simulated }));
      if (rows.length > 0) await file.add(rows);
      count += rows.length;
    }
    await file.finish();
    renameSync(partial, path);
    return count;
  } catch (error) {
    throw error instanceof Error && 'syscall' in error
      ? new Refusal(`Cannot write ${path}: ${errorMessage(error).split(',')[0]}`)
      : error;
  } finally {
    rmSync(partial, { force: true });
  }
}
