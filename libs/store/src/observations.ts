import { allocateRows, type Rows } from '@leadline/series';
import type { Connection } from './database';

const INSERT_CHUNK = 50_000;
const ROW_BYTES = 18;

/** Rows come back as one packed value, which is exact and many times faster than an object for each. */
export async function readRows(connection: Connection, seriesId: number, batchIds: number[]): Promise<Rows> {
  const [{ packed }] = await connection.$queryRaw<{ packed: string | null }[]>`
    select encode(string_agg(
      int4send(period - date '1970-01-01') || int4send(released_on - date '1970-01-01')
        || float8send(coalesce(value, 'NaN')) || int2send(basis),
      '' order by period, released_on, batch_id), 'base64') as packed
    from observation where series_id = ${seriesId} and batch_id = any(${arrayOf(batchIds)}::text::int[])`;
  const bytes = Buffer.from(packed ?? '', 'base64');
  const rows = allocateRows(bytes.length / ROW_BYTES);
  for (let row = 0, at = 0; at < bytes.length; row++, at += ROW_BYTES) {
    rows.periods[row] = bytes.readInt32BE(at);
    rows.releases[row] = bytes.readInt32BE(at + 4);
    rows.values[row] = bytes.readDoubleBE(at + 8);
    rows.bases[row] = bytes.readInt16BE(at + 16);
  }
  return rows;
}

export async function insertRows(connection: Connection, seriesId: number, batchId: number, rows: Rows): Promise<void> {
  for (let start = 0; start < rows.periods.length; start += INSERT_CHUNK) {
    const [periods, releases, values, bases] = [rows.periods, rows.releases, rows.values, rows.bases].map((column) =>
      arrayOf(column.subarray(start, start + INSERT_CHUNK)),
    );
    await connection.$executeRaw`
      insert into observation (series_id, batch_id, period, released_on, value, basis)
      select ${seriesId}::int, ${batchId}::int,
        date '1970-01-01' + unnest(${periods}::text::int[]), date '1970-01-01' + unnest(${releases}::text::int[]),
        nullif(unnest(${values}::text::float8[]), 'NaN'), unnest(${bases}::text::smallint[])`;
  }
}

function arrayOf(numbers: { join(): string }): string {
  return `{${numbers.join()}}`;
}
