import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import type { Session } from '../migrations';
import { FORMAT, type Batch, type Header } from './format';
import { enterSchema, appliedMigrations, select, listTables } from './tables';

const BATCH = { rows: 20_000, storedBytes: 2 ** 22 };

/** Goes by the largest row, whose stored size is known without reading it. */
async function rowsPerBatch(session: Session, table: string): Promise<number> {
  const columns = await select<{ size: string }>(
    session,
    `select format('coalesce(pg_column_size(%I), 0)', attname) as size
    from pg_attribute where attrelid = $1::regclass and attlen = -1 and not attisdropped`,
    [table],
  );
  if (columns.length === 0) return BATCH.rows;
  const sum = columns.map(({ size }) => size).join(' + ');
  const [{ bytes }] = await select<{ bytes: number }>(
    session,
    `select coalesce(max(${sum}), 1) as bytes from ${table}`,
  );
  return Math.min(BATCH.rows, Math.ceil(BATCH.storedBytes / bytes));
}

async function* dumpLines(session: Session): AsyncGenerator<string> {
  const line = (value: Header | Batch): string => `${JSON.stringify(value)}\n`;
  yield line({ ...FORMAT, createdAt: new Date().toISOString(), migrations: await appliedMigrations(session) });
  let total = 0;
  for (const table of await listTables(session)) {
    const fetch = `fetch ${await rowsPerBatch(session, table)} from dump`;
    await session.script(`declare dump no scroll cursor for select row(${table}.*)::text as text from ${table}`);
    for (let rows; (rows = await select<{ text: string }>(session, fetch)).length > 0; total += rows.length)
      yield line({ table, rows: rows.map(({ text }) => text) });
    await session.script('close dump');
  }
  yield line({ end: true, rows: total });
}

/** Writes every table as it stood at one instant. The session must have just begun a transaction. */
export async function dump(session: Session, output: Writable): Promise<void> {
  await session.script('set transaction isolation level repeatable read, read only');
  await enterSchema(session);
  await pipeline(dumpLines(session), createGzip({ level: 3 }), output);
}
