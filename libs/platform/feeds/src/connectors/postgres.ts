import { errorMessage, Refusal, type FeedOf } from '@leadline/domain';
import pRetry from 'p-retry';
import Papa from 'papaparse';
import pg from 'pg';
import Cursor from 'pg-cursor';
import { LIMITS, refuseBytesAbove } from '../limits';
import { DEFAULT_RETRIES, DEFAULT_TIMEOUT_SECONDS, SourceFault, type BuiltInConnector } from './built-in';

const BATCH_ROWS = 10_000;
/** Error classes that may pass: connection, rollback, resources, and a server that is starting or stopping. */
const PASSING = /^(?:08|40|53|57P)/;
/** The driver would turn a date into a moment in this machine's zone, so everything stays the server's own text. */
const AS_TEXT = { getTypeParser: () => (text: string) => text };

function readBatch(cursor: Cursor): Promise<{ rows: unknown[][]; header: string[] }> {
  return new Promise((resolve, reject) => {
    cursor.read(BATCH_ROWS, (error, rows, result) => {
      if (error) reject(error);
      else resolve({ rows: rows as unknown[][], header: rows.length > 0 ? result.fields.map(({ name }) => name) : [] });
    });
  });
}

/** The result as CSV, which takes far less memory than its rows. Empty when there are no rows. */
async function query(
  connectionString: string,
  feed: FeedOf<'postgres'>,
  signal: AbortSignal | undefined,
): Promise<Buffer> {
  const timeout = Math.ceil((feed.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS) * 1000);
  const client = new pg.Client({ connectionString, connectionTimeoutMillis: timeout, application_name: 'leadline' });
  // A lost connection also fails the query in progress, which is where it is reported.
  client.on('error', () => undefined);
  const stop = (): void => void client.end();
  const deadline = setTimeout(stop, timeout + 5000);
  signal?.addEventListener('abort', stop);
  try {
    await client.connect();
    await client.query(`begin read only; set local statement_timeout = ${timeout}; set local datestyle = iso`);
    const cursor = client.query(new Cursor(feed.query, [], { rowMode: 'array', types: AS_TEXT }));
    const chunks: Buffer[] = [];
    let size = 0;
    for (let batch = await readBatch(cursor); batch.rows.length > 0; batch = await readBatch(cursor)) {
      const chunk = Buffer.from(
        `${Papa.unparse(size === 0 ? [batch.header, ...batch.rows] : batch.rows, { newline: '\n' })}\n`,
      );
      refuseBytesAbove((size += chunk.length), LIMITS.bytes, "The query's result");
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  } finally {
    clearTimeout(deadline);
    signal?.removeEventListener('abort', stop);
    await client.end();
  }
}

export const fetchPostgres: BuiltInConnector<FeedOf<'postgres'>> = async (feed, kit) => {
  const source = `postgres:${feed.connection}`;
  const url = kit.expand(feed.connection);
  if (!/^postgres(?:ql)?:\/\//.test(url))
    throw new Refusal(`${feed.connection} must hold a URL that starts with postgres://`);
  kit.hide(/:\/\/[^:/]*:(.*)@/.exec(url)?.[1] ?? '');
  const attempt = (): Promise<Buffer> =>
    query(url, feed, kit.signal).catch((error: unknown) => {
      const lasting =
        error instanceof Refusal || (error instanceof pg.DatabaseError && !PASSING.test(error.code ?? ''));
      throw new (lasting ? Refusal : SourceFault)(
        `${source}: ${errorMessage(error) || 'the server cannot be reached'}`,
      );
    });
  const content = await pRetry(attempt, {
    retries: feed.retries ?? DEFAULT_RETRIES,
    signal: kit.signal,
    shouldRetry: ({ error }) => error instanceof SourceFault,
  });
  const read = {
    format: 'csv',
    encoding: 'utf-8',
    delimiter: ',',
    headerRow: 1,
    decimal: 'point',
    ...feed.read,
  } as const;
  return content.length === 0 ? [] : [{ source, content, read }];
};
