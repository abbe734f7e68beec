import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { isRefusal, errorMessage, Refusal } from '@leadline/domain';
import { z } from 'zod';

// A backup is gzipped JSON Lines: a header, the tables' rows in batches, and an end. A row is a PostgreSQL record's text.

export const FORMAT = { format: 'leadline-backup', version: 1 } as const;

export const headerSchema = z.object({
  format: z.literal(FORMAT.format),
  version: z.int(),
  createdAt: z.iso.datetime(),
  /** The schema that the rows have. */
  migrations: z.array(z.object({ name: z.string(), checksum: z.string() })),
});
export type Header = z.infer<typeof headerSchema>;

export const batchSchema = z.union([
  z.object({ table: z.string(), rows: z.array(z.string()) }),
  z.object({ end: z.literal(true), rows: z.int() }),
]);
export type Batch = z.infer<typeof batchSchema>;

const NEWLINE = 10;
/** Above the largest row that Leadline stores, written in hexadecimal. */
const MAX_LINE_BYTES = 500_000_000;

export const damaged = (cause: string): Refusal =>
  new Refusal(`The file is not a whole Leadline backup (${cause}). Nothing was restored`);

/** Each line's value. It reads no further ahead than one line, which `readline` would. */
export async function* readJsonLines(backup: Readable): AsyncGenerator {
  let [pieces, size] = [[] as Buffer[], 0];
  try {
    for await (let chunk of pipeline(backup, createGunzip(), () => undefined) as AsyncIterable<Buffer>) {
      for (let end; (end = chunk.indexOf(NEWLINE)) >= 0; chunk = chunk.subarray(end + 1)) {
        yield JSON.parse(Buffer.concat([...pieces, chunk.subarray(0, end)]).toString());
        [pieces, size] = [[], 0];
      }
      pieces.push(chunk);
      if ((size += chunk.length) > MAX_LINE_BYTES) throw damaged('a line is too long');
    }
  } catch (error) {
    throw isRefusal(error) ? error : damaged(errorMessage(error));
  }
}
