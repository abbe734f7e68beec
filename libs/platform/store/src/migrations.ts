import { createHash, randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { Refusal } from '@leadline/domain';
import { packagePath } from '@leadline/runtime';

export interface Migration {
  name: string;
  sql: string;
}

/** One connection, which `pg` and PGlite can both be. */
export interface Session {
  script(sql: string): Promise<unknown>;
  query(sql: string, values?: unknown[]): Promise<{ rows: unknown[] }>;
}

/** The lock and the table are Prisma's own, so `prisma migrate` sees the same history. */
const MIGRATION_LOCK = 72707369;
const HISTORY_TABLE = `
  create table if not exists _prisma_migrations (
    id varchar(36) primary key, checksum varchar(64) not null, finished_at timestamptz, migration_name varchar(255) not null,
    logs text, rolled_back_at timestamptz, started_at timestamptz not null default now(), applied_steps_count integer not null default 0
  )`;

export function readMigrations(): Migration[] {
  const folder = packagePath('libs/platform/store/prisma/migrations');
  const names = readdirSync(folder)
    .filter((name) => /^\d/.test(name))
    .sort();
  return names.map((name) => ({ name, sql: readFileSync(`${folder}/${name}/migration.sql`, 'utf8') }));
}

const sha256 = (sql: string): string => createHash('sha256').update(sql).digest('hex');

/** Changes nothing. Refuses a history that is not the start of these migrations. */
export async function pendingMigrations(session: Session, migrations = readMigrations()): Promise<Migration[]> {
  const history = await session.query("select 1 where to_regclass('_prisma_migrations') is not null");
  if (history.rows.length === 0) return migrations;
  const { rows } = await session.query(
    'select migration_name as name, checksum from _prisma_migrations where finished_at is not null',
  );
  const applied = rows as { name: string; checksum: string }[];
  for (const { name, checksum } of applied) {
    const ours = migrations.find((migration) => migration.name === name);
    if (!ours)
      throw new Refusal(`The database was written by a newer Leadline (migration ${name}). Upgrade to open it`);
    if (sha256(ours.sql) !== checksum)
      throw new Refusal(`Migration ${name} differs from the one that this database applied`);
  }
  return migrations.filter(({ name }) => !applied.some((row) => row.name === name));
}

/** Applies what is missing, all or nothing, and gives its names. Services that start together take turns. */
export async function migrate(session: Session, migrations = readMigrations()): Promise<string[]> {
  await session.script(`begin; select pg_advisory_xact_lock(${MIGRATION_LOCK}); ${HISTORY_TABLE}`);
  try {
    const pending = await pendingMigrations(session, migrations);
    for (const { name, sql } of pending) {
      await session.script(sql);
      await session.query(
        'insert into _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count) values ($1, $2, $3, now(), 1)',
        [randomUUID(), sha256(sql), name],
      );
    }
    await session.script('commit');
    return pending.map(({ name }) => name);
  } catch (error) {
    await session.script('rollback');
    throw error;
  }
}
