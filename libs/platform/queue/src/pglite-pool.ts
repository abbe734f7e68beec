import { EventEmitter } from 'node:events';
import type { PGlite, Results } from '@electric-sql/pglite';

const [INT8, JSON_TYPE, JSONB] = [20, 114, 3802];
const asJsonText = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));

/** What `pg` does with these types, which BullMQ relies on. */
const CONVERSIONS = {
  parsers: { [INT8]: (text: string) => text },
  serializers: { [JSON_TYPE]: asJsonText, [JSONB]: asJsonText },
};

/** PGlite's one connection in the shape of a `pg` pool, and of each client drawn from it. */
export class PGlitePool extends EventEmitter {
  private stopListening?: () => void;

  constructor(private readonly database: PGlite) {
    super();
    // Every queue and worker listens to the one pool.
    this.setMaxListeners(0);
  }

  async query(text: string, values?: readonly unknown[]): Promise<{ rows: unknown[]; rowCount: number }> {
    // Every client shares the connection, so one that stopped listening would deafen the rest.
    if (/^\s*UNLISTEN/i.test(text)) return { rows: [], rowCount: 0 };
    const result: Results | undefined = values?.length
      ? await this.database.query(
          text,
          values.map((value) => value ?? null),
          CONVERSIONS,
        )
      : (await this.database.exec(text, CONVERSIONS)).at(-1);
    const rows = result?.rows ?? [];
    return { rows, rowCount: Math.max(result?.affectedRows ?? 0, rows.length) };
  }

  connect(): Promise<PGlitePool> {
    const client = new PGlitePool(this.database);
    client.stopListening = this.database.onNotification((channel, payload) =>
      client.emit('notification', { channel, payload }),
    );
    return Promise.resolve(client);
  }

  release(): void {
    this.stopListening?.();
  }

  end(): Promise<void> {
    return Promise.resolve();
  }
}
