import { Prisma, type PrismaClient } from './generated/client';

export type Database = PrismaClient;
/** A transaction, or the database itself. */
export type Connection = Prisma.TransactionClient;

const LOCKS = { ledger: 1, signals: 2, agenda: 20, workspace: 4, audit: 5 };
const LOCK_CLASS = 0x4c454144;
const HOUR = 3_600_000;

/** A load of millions of rows takes minutes, and on PGlite everything else waits for it. */
export const TRANSACTION_OPTIONS = { timeout: HOUR, maxWait: HOUR };

/** Prisma's adapters write times with no offset and ignore the one that they read, so every session must be in UTC. */
export const SESSION_SETTINGS = "set timezone = 'UTC'; set datestyle = 'ISO, YMD'";

/** PGlite has one session, and would hang if that were ended. */
export const NO_IDLE_LIMIT = "set leadline.idle_limit = '0'";

/** Ends a transaction whose process has frozen or been cut off, which would hold its lock for hours. A load computes between statements. */
export function idleLimit(lock: keyof typeof LOCKS | 'run'): Prisma.Sql {
  const limit = lock === 'ledger' ? '10min' : '30s';
  return Prisma.sql`set_config('idle_in_transaction_session_timeout', coalesce(current_setting('leadline.idle_limit', true), ${limit}), true)`;
}

/** A local store's other commits reach the disk a moment later. */
export const WAIT_FOR_DISK = Prisma.sql`
  set_config('synchronous_commit', coalesce(nullif(current_setting('synchronous_commit'), 'off'), 'on'), true)`;

/**
 * Runs the work in a transaction that no other holder of the lock overlaps, so that the ids it draws commit in order.
 * Once it has committed, it is on disk, as is all that came before it.
 */
export function exclusively<Result>(
  database: Database,
  lock: keyof typeof LOCKS,
  work: (transaction: Connection) => Promise<Result>,
): Promise<Result> {
  return database.$transaction(async (transaction) => {
    await transaction.$executeRaw`select pg_advisory_xact_lock(${LOCK_CLASS}::int, ${LOCKS[lock]}::int), ${idleLimit(lock)}, ${WAIT_FOR_DISK}`;
    return work(transaction);
  });
}

/** Prisma's JSON input type rejects interfaces, which have no index signature. */
export function json(value: unknown): Prisma.InputJsonValue {
  return value as Prisma.InputJsonValue;
}
