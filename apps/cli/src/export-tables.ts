import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { backtestTablesSchema, parseDay, type BacktestTables, type Table } from '@leadline/domain';
import { toCsv } from '@leadline/runtime';
import { parquetWriteBuffer, type SchemaElement } from 'hyparquet-writer';

const DATE_COLUMNS = new Set(['asOf', 'period', 'date']);

function encodeParquet({ columns, rows }: Table): Uint8Array {
  const typed = columns.map((name, at): { element: SchemaElement; data: unknown[] } => {
    const data = rows.map((row) => row[at]);
    const kind = typeof (data.find((cell) => cell !== null) ?? 0);
    if (kind === 'string' && DATE_COLUMNS.has(name))
      return {
        element: { name, type: 'INT32', converted_type: 'DATE' },
        data: data.map((cell) => parseDay(String(cell))),
      };
    if (kind === 'string') return { element: { name, type: 'BYTE_ARRAY', converted_type: 'UTF8' }, data };
    return { element: { name, type: kind === 'boolean' ? 'BOOLEAN' : 'DOUBLE' }, data };
  });
  const schema: SchemaElement[] = [
    { name: 'root', num_children: columns.length },
    ...typed.map(({ element }) => ({ ...element, repetition_type: 'OPTIONAL' as const })),
  ];
  const columnData = typed.map(({ element, data }) => ({ name: element.name, data }));
  return new Uint8Array(parquetWriteBuffer({ columnData, schema }));
}

const ENCODERS = { csv: toCsv, parquet: encodeParquet };
export type TableFormat = keyof typeof ENCODERS;

/** Replaces an earlier export in the folder, once every new file is whole. Returns the files' paths. */
export async function exportTables(tables: BacktestTables, folder: string, format: TableFormat): Promise<string[]> {
  const files = backtestTablesSchema.keyof().options.map((name) => {
    const path = join(folder, `${name}.${format}`);
    return { table: tables[name], path, partial: `${path}.${process.pid}.part` };
  });
  await mkdir(folder, { recursive: true });
  try {
    for (const { table, partial } of files) if (table) await writeFile(partial, ENCODERS[format](table));
    // Another strategy's trades must not be left beside these decisions.
    for (const { table, partial, path } of files) await (table ? rename(partial, path) : rm(path, { force: true }));
  } finally {
    for (const { partial } of files) await rm(partial, { force: true });
  }
  return files.flatMap(({ table, path }) => (table ? [path] : []));
}
