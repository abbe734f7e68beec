import type { Readable } from 'node:stream';
import { Refusal } from '@leadline/domain';
import { SERVER_KEYS } from '../keys.repository';
import { readMigrations, type Session } from '../migrations';
import { batchSchema, damaged, FORMAT, headerSchema, readJsonLines, type Header } from './format';
import { enterSchema, appliedMigrations, select, listTables } from './tables';

export interface Restoration {
  /** When the backup was made. */
  createdAt: string;
  rows: number;
  /** The migrations that brought it up to this release. */
  migrated: string[];
}

const STAGING = 'leadline_restore';
/** Subscribers may hold positions from after the backup, and must not skip new events that reuse them. */
const EVENT_GAP = 1_000_000;

/** Loads a backup into an empty store. The session must be in a transaction. */
export async function restore(session: Session, backup: Readable, migrations = readMigrations()): Promise<Restoration> {
  const values = readJsonLines(backup);
  const header = headerSchema.safeParse((await values.next()).value).data;
  if (!header) throw damaged('it has no header');
  checkHistory(header, await appliedMigrations(session));
  const later = migrations.slice(header.migrations.length);
  const schema = await enterSchema(session);
  const tables = await listTables(session);
  await claimEmpty(session, tables);

  // Older rows go into the tables that they came from, built aside, and through the migrations as an upgrade would take them.
  if (later.length > 0) {
    await session.script(`create schema ${STAGING}; set local search_path = ${STAGING}`);
    for (const { sql } of migrations.slice(0, header.migrations.length)) await session.script(sql);
  }
  const rows = await load(session, values);
  if (later.length > 0) {
    await advanceSequences(session);
    for (const { sql } of later) await session.script(sql);
    for (const table of await listTables(session))
      await session.script(`insert into ${schema}.${table} select * from ${table}`);
    await session.script(`drop schema ${STAGING} cascade; set local search_path = ${schema}`);
  }
  await dropServerKeys(session);
  await advanceSequences(session);
  await session.script(`
    select setval(pg_get_serial_sequence('event', 'sequence'), coalesce(max(sequence), 0) + ${EVENT_GAP}) from event;
    analyze ${tables.join(', ')}`);
  return { createdAt: header.createdAt, rows, migrated: later.map(({ name }) => name) };
}

function checkHistory({ version, migrations: theirs }: Header, ours: Header['migrations']): void {
  if (version > FORMAT.version || theirs.length > ours.length)
    throw new Refusal('The backup was made by a newer Leadline. Upgrade to restore it');
  const other = theirs.find(({ name, checksum }, at) => name !== ours[at].name || checksum !== ours[at].checksum);
  if (other)
    throw new Refusal(`The backup was made with the migration ${other.name}, which this Leadline does not have`);
}

/** A server's keys for itself are no one's data, and are good for that server alone. */
async function dropServerKeys(session: Session): Promise<void> {
  await session.query('delete from api_key where id = any($1::text[])', [Object.keys(SERVER_KEYS)]);
}

async function claimEmpty(session: Session, tables: string[]): Promise<void> {
  await session.script(`lock table ${tables.join(', ')} in exclusive mode`);
  await dropServerKeys(session);
  const filled: string[] = [];
  for (const table of tables)
    if ((await select(session, `select 1 from ${table} limit 1`)).length > 0) filled.push(table);
  if (filled.length > 0)
    throw new Refusal(
      `The store is not empty: it has rows in ${filled.join(', ')}. Restore into a new database, or a workspace with no .leadline folder`,
    );
}

async function load(session: Session, values: AsyncGenerator): Promise<number> {
  const tables = await listTables(session);
  let [loaded, expected] = [0, -1];
  for await (const value of values) {
    const batch = batchSchema.safeParse(value).data;
    if (!batch || ('table' in batch && !tables.includes(batch.table))) throw damaged('a line is of no table here');
    if ('end' in batch) expected = batch.rows;
    else {
      const { table, rows } = batch;
      await session.query(
        `with records as materialized (select value::${table} as record from json_array_elements_text($1::text::json))
        insert into ${table} select (record).* from records`,
        [JSON.stringify(rows)],
      );
      loaded += rows.length;
    }
  }
  if (loaded !== expected) throw damaged('rows are missing');
  return loaded;
}

async function advanceSequences(session: Session): Promise<void> {
  const statements = await select<{ sql: string }>(
    session,
    `select format('select setval(%L, max(%I)) from %I', sequence, column_name, table_name) as sql
    from (select * from information_schema.columns where table_schema = current_schema() offset 0) own,
      pg_get_serial_sequence(quote_ident(table_name), column_name) as sequence
    where sequence is not null`,
  );
  for (const { sql } of statements) await session.script(sql);
}
