import type { Prisma, PrismaClient } from './generated/client';

export type Database = PrismaClient;
/** A transaction, or the database itself. */
export type Connection = Prisma.TransactionClient;

const LOCKS = { ledger: 1, signals: 2, agenda: 20, workspace: 4 };
const LOCK_CLASS = 0x4c454144;
const HOUR = 3_600_000;

/** A load of millions of rows takes minutes, and on PGlite everything else waits for it. */
export const TRANSACTION_OPTIONS = { timeout: HOUR, maxWait: HOUR };

/** Runs the work in a transaction that no other holder of the lock overlaps, so that the ids it draws commit in order. */
export function exclusively<Result>(
  database: Database,
  lock: keyof typeof LOCKS,
  work: (transaction: Connection) => Promise<Result>,
): Promise<Result> {
  return database.$transaction(async (transaction) => {
    await transaction.$executeRaw`select pg_advisory_xact_lock(${LOCK_CLASS}::int, ${LOCKS[lock]}::int)`;
    return work(transaction);
  });
}

/** Prisma's JSON input type rejects interfaces, which have no index signature. */
export function json(value: unknown): Prisma.InputJsonValue {
  return value as Prisma.InputJsonValue;
}
