import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, constants } from 'node:zlib';
import { zipSync } from 'fflate';

const DATABASE = '.leadline/postgres';
const [SEGMENT_BYTES, PAGE_BYTES] = [2 ** 24, 2 ** 13];
/** Where `pg_control` keeps the place in the write-ahead log from which PostgreSQL starts. */
const REDO_OFFSET = 40;

/** The log before the last checkpoint is never read again, and would be half of the archive. */
function blankSpentLog(files: Record<string, Buffer>): void {
  const redo = Number(files[`${DATABASE}/global/pg_control`].readBigUInt64LE(REDO_OFFSET));
  for (const [path, bytes] of Object.entries(files)) {
    const segment = /pg_wal\/[\dA-F]{16}([\dA-F]{8})$/.exec(path)?.[1];
    if (segment === undefined) continue;
    const spent = redo - (redo % PAGE_BYTES) - parseInt(segment, 16) * SEGMENT_BYTES;
    // A segment's first page identifies it, and so it stays.
    if (spent > PAGE_BYTES) bytes.fill(0, PAGE_BYTES, Math.min(spent, SEGMENT_BYTES));
  }
}

/** A workspace as a zip file, compressed as one stream. It keeps the empty folders, which PostgreSQL needs. */
export function archiveWorkspace(folder: string): Buffer {
  const entries = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((path): [string, Buffer] =>
    statSync(join(folder, path)).isDirectory() ? [`${path}/`, Buffer.of()] : [path, readFileSync(join(folder, path))],
  );
  const files = Object.fromEntries(entries);
  blankSpentLog(files);
  const params = { [constants.BROTLI_PARAM_QUALITY]: 10, [constants.BROTLI_PARAM_LGWIN]: 24 };
  return brotliCompressSync(zipSync(files, { level: 0 }), { params });
}
