import { randomUUID } from 'node:crypto';
import { pipeline } from 'node:stream/promises';
import { Client, type QueryConfig } from 'pg';
import { from as copyFrom } from 'pg-copy-streams';
import type { Connection } from './database';

/** By statement. */
const waiting = new Map<string, Iterable<Uint8Array>>();

/** Prisma has no COPY, and does not lend a transaction's connection. This client feeds the statements of `copyIn`. */
export class CopyingClient extends Client {
  override query(...args: unknown[]): never {
    const { text } = args[0] as QueryConfig;
    const chunks = waiting.get(text);
    if (!chunks) return super.query(...(args as [QueryConfig])) as never;
    waiting.delete(text);
    const stream = super.query(copyFrom(text));
    return pipeline(chunks, stream).then(() => ({ rowCount: stream.rowCount })) as never;
  }
}

/** The connection must be a `CopyingClient`'s. */
export async function copyIn(connection: Connection, statement: string, chunks: Iterable<Uint8Array>): Promise<void> {
  const marked = `${statement} -- ${randomUUID()}`;
  waiting.set(marked, chunks);
  await connection.$executeRawUnsafe(marked).finally(() => waiting.delete(marked));
}
