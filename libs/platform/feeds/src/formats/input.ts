import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { errorMessage, Refusal } from '@leadline/domain';
import { LIMITS, refuseBytesAbove, refuseExpansion } from '../limits';

const CHUNK_BYTES = 64 * 1024;

/** Bytes that can be read more than once, without holding them all. */
export interface Input {
  /** The size in bytes, before any decompression. */
  size: number;
  /** Lets another thread read the same bytes. */
  file?: { path: string; assertUnchanged(): Promise<void> };
  chunks(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

export async function fileInput(path: string): Promise<Input> {
  const stats = await stat(path).catch((error: unknown) => {
    throw new Refusal(
      (error as NodeJS.ErrnoException).code === 'ENOENT' ? 'there is no such file' : errorMessage(error),
    );
  });
  if (!stats.isFile()) throw new Refusal(stats.isDirectory() ? 'it is a folder, not a file' : 'it is not a plain file');
  refuseBytesAbove(stats.size, LIMITS.bytes, 'the file');
  return {
    size: stats.size,
    async *chunks() {
      try {
        yield* createReadStream(path, { highWaterMark: CHUNK_BYTES }) as AsyncIterable<Uint8Array>;
      } catch (error) {
        throw new Refusal(errorMessage(error));
      }
    },
  };
}

export function bytesInput(bytes: Uint8Array): Input {
  refuseBytesAbove(bytes.length, LIMITS.bytes, 'the file');
  return {
    size: bytes.length,
    *chunks() {
      for (let start = 0; start < bytes.length; start += CHUNK_BYTES) yield bytes.subarray(start, start + CHUNK_BYTES);
    },
  };
}

export function gunzipped(input: Input): Input {
  return {
    size: input.size,
    async *chunks() {
      const stream = pipeline(Readable.from(input.chunks()), createGunzip({ chunkSize: CHUNK_BYTES }), () => undefined);
      let total = 0;
      try {
        for await (const chunk of stream as AsyncIterable<Uint8Array>) {
          refuseExpansion(input.size, (total += chunk.length), LIMITS.bytes);
          yield chunk;
        }
      } catch (error) {
        throw error instanceof Refusal
          ? error
          : new Refusal(`its gzip data is damaged or cut short (${errorMessage(error)})`);
      }
    },
  };
}

/** At least the first 64 kB, or all there is. */
export async function readHead(input: Input): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let total = 0;
  for await (const chunk of input.chunks()) {
    chunks.push(chunk);
    if ((total += chunk.length) >= CHUNK_BYTES) break;
  }
  return Buffer.concat(chunks);
}

export async function readWhole(input: Input, limit: number, what: string): Promise<Buffer> {
  refuseBytesAbove(input.size, limit, what);
  const chunks: Uint8Array[] = [];
  let total = 0;
  for await (const chunk of input.chunks()) {
    refuseBytesAbove((total += chunk.length), limit, what);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
