import { allocateRows, type Rows } from '@leadline/series';
import type { Connection } from './database';

const INSERT_CHUNK = 25_000;
const ROW_BYTES = 18;

/** A series' rows in the batches from one to another, both included. */
export interface Stretch {
  seriesId: number;
  from: number;
  to: number;
}

export interface NewRows {
  seriesId: number;
  rows: Rows;
}

function unpack(packed: string | null): Rows {
  const bytes = Buffer.from(packed ?? '', 'base64');
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const rows = allocateRows(bytes.length / ROW_BYTES);
  for (let row = 0, at = 0; at < bytes.length; row++, at += ROW_BYTES) {
    rows.periods[row] = view.getInt32(at);
    rows.releases[row] = view.getInt32(at + 4);
    rows.values[row] = view.getFloat64(at + 8);
    rows.bases[row] = view.getInt16(at + 16);
  }
  return rows;
}

/** Each stretch comes back as one packed value, which is exact and many times faster than an object for each row. */
export async function readRows(connection: Connection, stretches: Stretch[]): Promise<Rows[]> {
  if (stretches.length === 0) return [];
  const [ids, froms, tos] = (['seriesId', 'from', 'to'] as const).map(
    (key) => `{${stretches.map((stretch) => stretch[key]).join()}}`,
  );
  const found = await connection.$queryRaw<{ packed: string | null }[]>`
    select (
      select encode(string_agg(
        int4send(period - date '1970-01-01') || int4send(released_on - date '1970-01-01')
          || float8send(coalesce(value, 'NaN')) || int2send(basis),
        '' order by period, released_on, batch_id), 'base64')
      from observation where series_id = wanted.id and batch_id between wanted.first and wanted.last
    ) as packed
    from unnest(${ids}::text::int[], ${froms}::text::int[], ${tos}::text::int[])
      with ordinality as wanted (id, first, last, place)
    order by place`;
  return found.map(({ packed }) => unpack(packed));
}

/** Array literals of series, period, release, value and basis. Short series share a chunk. */
function* chunksOf(all: NewRows[]): Generator<string[]> {
  let parts: string[][] = [];
  let room = INSERT_CHUNK;
  const literals = (): string[] => parts[0].map((_, column) => `{${parts.map((part) => part[column]).join()}}`);
  for (const { seriesId, rows } of all) {
    for (let start = 0; start < rows.periods.length;) {
      const count = Math.min(room, rows.periods.length - start);
      const columns = [rows.periods, rows.releases, rows.values, rows.bases];
      parts.push([
        `${seriesId},`.repeat(count).slice(0, -1),
        ...columns.map((column) => column.subarray(start, start + count).join()),
      ]);
      start += count;
      room -= count;
      if (room > 0) continue;
      yield literals();
      [parts, room] = [[], INSERT_CHUNK];
    }
  }
  if (parts.length > 0) yield literals();
}

export async function insertRows(connection: Connection, batchId: number, all: NewRows[]): Promise<void> {
  for (const [ids, periods, releases, values, bases] of chunksOf(all)) {
    await connection.$executeRaw`
      insert into observation (series_id, batch_id, period, released_on, value, basis)
      select unnest(${ids}::text::int[]), ${batchId}::int,
        date '1970-01-01' + unnest(${periods}::text::int[]), date '1970-01-01' + unnest(${releases}::text::int[]),
        nullif(unnest(${values}::text::float8[]), 'NaN'), unnest(${bases}::text::smallint[])`;
  }
}
