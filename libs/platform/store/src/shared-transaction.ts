import { AsyncLocalStorage } from 'node:async_hooks';
import type { Connection, Database } from './database';

interface OpenTransaction {
  root: Database;
  /** Absent once the transaction has ended, since a timer that was set within it may outlive it. */
  connection?: Connection;
  afterCommit: (() => Promise<unknown>)[];
}

const open = new AsyncLocalStorage<OpenTransaction>();

/** Wraps a client so that, within `atomically`, all its queries and transactions join that one transaction. */
export function sharingTransactions(client: Database): Database {
  const root: Database = new Proxy(client, {
    get(_, key): unknown {
      const current = open.getStore();
      const connection = current?.root === root ? current.connection : undefined;
      if (connection && key === '$transaction') return (work: (joined: Connection) => unknown) => work(connection);
      const target = connection ?? client;
      const value: unknown = Reflect.get(target, key);
      return typeof value === 'function' ? value.bind(target) : value;
    },
  });
  return root;
}

/** Commits all that the work writes through the database, or none of it. */
export async function atomically<Result>(database: Database, work: () => Promise<Result>): Promise<Result> {
  if (open.getStore()?.root === database && open.getStore()?.connection) return work();
  const transaction: OpenTransaction = { root: database, afterCommit: [] };
  const result = await database
    .$transaction(async (connection) => {
      transaction.connection = connection;
      // Prisma's queries start only when awaited, which must be within the context.
      return open.run(transaction, async () => await work());
    })
    .finally(() => (transaction.connection = undefined));
  for (const step of transaction.afterCommit) await step();
  return result;
}

/** Runs a step now or, within `atomically`, once that has committed. Waking others sooner would show them nothing. */
export async function afterCommit(step: () => Promise<unknown>): Promise<void> {
  const current = open.getStore();
  if (current?.connection) current.afterCommit.push(step);
  else await step();
}
