import type { Session } from '../migrations';
import type { Header } from './format';

export async function select<Row>(session: Session, sql: string, values?: unknown[]): Promise<Row[]> {
  return (await session.query(sql, values)).rows as Row[];
}

/** Makes the rest of the transaction see Leadline's schema alone, and write values the same on any server. Gives that schema. */
export async function enterSchema(session: Session): Promise<string> {
  const [{ schema }] = await select<{ schema: string }>(
    session,
    "select relnamespace::regnamespace::text as schema from pg_class where oid = '_prisma_migrations'::regclass",
  );
  await session.script(`
    set local search_path = ${schema}; set local datestyle = iso; set local timezone = 'UTC'; set local extra_float_digits = 3;
    set local bytea_output = hex; set local statement_timeout = 0`);
  return schema;
}

/** The quoted names of the current schema's tables, each after those that it refers to. Heartbeats are left out. */
export async function listTables(session: Session): Promise<string[]> {
  const tables = await select<{ name: string; parents: string[] }>(
    session,
    `select quote_ident(relname) as name, array(
        select quote_ident(parent.relname) from pg_constraint join pg_class parent on parent.oid = confrelid
        where conrelid = own.oid and confrelid <> own.oid
      ) as parents
    from pg_class own
    where relkind = 'r' and relnamespace = quote_ident(current_schema())::regnamespace
      and relname not in ('_prisma_migrations', 'worker')
      and not exists (select from pg_depend where objid = own.oid and deptype = 'e')
    order by relname`,
  );
  const ordered = new Set<string>();
  const add = (name: string): void => {
    tables.find((table) => table.name === name)?.parents.forEach(add);
    ordered.add(name);
  };
  for (const { name } of tables) add(name);
  return [...ordered];
}

export function appliedMigrations(session: Session): Promise<Header['migrations']> {
  return select(
    session,
    'select migration_name as name, checksum from _prisma_migrations where finished_at is not null order by migration_name collate "C"',
  );
}
