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
  const folder = packagePath('libs/store/prisma/migrations');
  const names = readdirSync(folder)
    .filter((name) => /^\d/.test(name))
    .sort();
  return names.map((name) => ({ name, sql: readFileSync(`${folder}/${name}/migration.sql`, 'utf8') }));
}

/** Applies what is missing, all or nothing. Services that start together take turns. */
export async function migrate(session: Session, migrations = readMigrations()): Promise<void> {
  await session.script(`begin; select pg_advisory_xact_lock(${MIGRATION_LOCK}); ${HISTORY_TABLE}`);
  try {
    const { rows } = await session.query(
      'select migration_name, checksum from _prisma_migrations where finished_at is not null',
    );
    const applied = new Map(
      (rows as { migration_name: string; checksum: string }[]).map((row) => [row.migration_name, row.checksum]),
    );
    const unknown = [...applied.keys()].find((name) => !migrations.some((migration) => migration.name === name));
    if (unknown)
      throw new Refusal(`The database was written by a newer Leadline (migration ${unknown}). Upgrade to open it`);

    for (const { name, sql } of migrations) {
      const checksum = createHash('sha256').update(sql).digest('hex');
      if (applied.get(name) === checksum) continue;
      if (applied.has(name)) throw new Refusal(`Migration ${name} differs from the one that this database applied`);
      await session.script(sql);
      await session.query(
        'insert into _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count) values ($1, $2, $3, now(), 1)',
        [randomUUID(), checksum, name],
      );
    }
    await session.script('commit');
  } catch (error) {
    await session.script('rollback');
    throw error;
  }
}
