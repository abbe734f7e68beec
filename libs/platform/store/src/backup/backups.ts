import { PassThrough, type Readable } from 'node:stream';
import type { PGlite } from '@electric-sql/pglite';
import type { Client } from 'pg';
import type { Migration, Session } from '../migrations';
import type { SecretKeys } from '../secret-keys';
import { encryptStoredWebhooks } from '../webhook-secrets';
import type { Restoration } from './restore';

export interface RestoreOptions {
  migrations?: Migration[];
  /** With an actor, the audit log's entry commits with the rows. */
  actor?: string;
  /** The store that was backed up no longer sends, so this one's webhooks may. */
  takeOver?: boolean;
}

/** Copies of the whole store, which PostgreSQL and PGlite both write and read. */
export class Backups {
  constructor(
    private readonly keys: SecretKeys,
    private readonly pglite?: PGlite,
    private readonly newClient?: () => Client,
  ) {}

  /** The stream fails, and is left without its end, if the backup does. */
  create(): Readable {
    const output = new PassThrough();
    this.inTransaction(async (session) => (await import('./dump')).dump(session, output)).catch((error: unknown) =>
      output.destroy(error as Error),
    );
    return output;
  }

  restore(backup: Readable, { migrations, actor, takeOver = false }: RestoreOptions = {}): Promise<Restoration> {
    return this.inTransaction(async (session) => {
      const restoration = await (await import('./restore')).restore(session, backup, migrations);
      await encryptStoredWebhooks(session, this.keys);
      // In the same transaction, since a publisher may be running, and a rehearsal must reach no subscriber.
      if (!takeOver) await session.query('update webhook set disabled = true');
      if (actor !== undefined)
        await session.query(
          "insert into audit_entry (actor, action, target, details) values ($1, 'store.restore', 'store', $2::text::json)",
          [actor, JSON.stringify({ ...restoration, takeOver })],
        );
      return restoration;
    });
  }

  /** Uses a connection of its own, because Prisma cannot run a migration's script. */
  private async inTransaction<Result>(work: (session: Session) => Promise<Result>): Promise<Result> {
    if (this.pglite)
      return this.pglite.transaction((own) =>
        work({ script: (sql) => own.exec(sql), query: (sql, values) => own.query(sql, values) }),
      );
    const client = this.newClient?.() as Client;
    try {
      await client.connect();
      await client.query("begin; set local idle_in_transaction_session_timeout = '10min'");
      const result = await work({
        script: (sql) => client.query(sql),
        query: (sql, values) => client.query(sql, values),
      });
      await client.query('commit');
      return result;
    } finally {
      await client.end();
    }
  }
}
