import { allocateRows, filterRows, listArrivals, type Arrival, type Rows } from '@leadline/series';
import type { Connection } from './database';

const INSERT_CHUNK = 25_000;
const ROW_BYTES = 18;
const ARRIVAL_BYTES = 22;
/** Added to the packed basis of a row that has an arrival. */
const HAS_ARRIVAL = 256;
const MARKS = { rehearsed: 1, isNews: 2, isRebase: 4 };

/** A series' rows in the batches from one to another, both included. */
export interface Stretch {
  seriesId: number;
  from: number;
  to: number;
}

export interface NewRows {
  seriesId: number;
  batchId: number;
  rows: Rows;
}

interface Packed {
  rows: string | null;
  arrivals: string | null;
}

function decodeBase64(base64: string | null): DataView {
  const bytes = Buffer.from(base64 ?? '', 'base64');
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

function unpackArrival(view: DataView, at: number): Arrival {
  const [hiddenUntil, marks] = [view.getFloat64(at + 12), view.getInt16(at + 20)];
  return {
    at: view.getFloat64(at),
    ledger: view.getInt32(at + 8),
    rehearsed: (marks & MARKS.rehearsed) > 0,
    isNews: (marks & MARKS.isNews) > 0,
    isRebase: (marks & MARKS.isRebase) > 0,
    ...(!Number.isNaN(hiddenUntil) && { hiddenUntil }),
  };
}

function unpack(packed: Packed): Rows {
  const [view, arrivals] = [decodeBase64(packed.rows), decodeBase64(packed.arrivals)];
  const rows: Required<Rows> = { ...allocateRows(view.byteLength / ROW_BYTES), arrivals: [] };
  // Rows that came together share one object, of which a thread is then sent one copy.
  const shared = new Map<string, Arrival>();
  for (let row = 0, at = 0, arrivalAt = 0; at < view.byteLength; row++, at += ROW_BYTES) {
    rows.periods[row] = view.getInt32(at);
    rows.releases[row] = view.getInt32(at + 4);
    rows.values[row] = view.getFloat64(at + 8);
    const basis = view.getInt16(at + 16);
    rows.bases[row] = basis % HAS_ARRIVAL;
    if (basis < HAS_ARRIVAL) continue;
    const arrival = unpackArrival(arrivals, arrivalAt);
    arrivalAt += ARRIVAL_BYTES;
    const key = Object.values(arrival).join();
    if (!shared.has(key)) shared.set(key, arrival);
    rows.arrivals[row] = shared.get(key);
  }
  return rows;
}

/** Each stretch comes back as one packed value, which is exact and many times faster than an object for each row. */
export async function readRows(connection: Connection, stretches: Stretch[]): Promise<Rows[]> {
  if (stretches.length === 0) return [];
  const [ids, froms, tos] = (['seriesId', 'from', 'to'] as const).map(
    (key) => `{${stretches.map((stretch) => stretch[key]).join()}}`,
  );
  const found = await connection.$queryRaw<Packed[]>`
    select rows, arrivals
    from unnest(${ids}::text::int[], ${froms}::text::int[], ${tos}::text::int[])
      with ordinality as wanted (id, first, last, place),
    lateral (
      select
        encode(string_agg(
          int4send(period - date '1970-01-01') || int4send(released_on - date '1970-01-01')
            || float8send(coalesce(value, 'NaN'))
            || int2send((basis + (arrived_at is not null)::int * ${HAS_ARRIVAL}::int)::smallint),
          '' order by period, released_on, batch_id, arrived_after), 'base64') as rows,
        encode(string_agg(
          float8send((extract(epoch from arrived_at) * 1000)::float8) || int4send(arrived_after)
            || float8send(coalesce((extract(epoch from hidden_until) * 1000)::float8, 'NaN')) || int2send(marks),
          '' order by period, released_on, batch_id, arrived_after) filter (where arrived_at is not null), 'base64') as arrivals
      from observation where series_id = wanted.id and batch_id between wanted.first and wanted.last
    ) packed
    order by place`;
  return found.map(unpack);
}

/** Array literals of series, batch, period, release, value and basis. Short series share a chunk. */
function* toTextChunks(all: NewRows[]): Generator<string[]> {
  let parts: string[][] = [];
  let room = INSERT_CHUNK;
  const literals = (): string[] => parts[0].map((_, column) => `{${parts.map((part) => part[column]).join()}}`);
  for (const { seriesId, batchId, rows } of all) {
    for (let start = 0; start < rows.periods.length;) {
      const count = Math.min(room, rows.periods.length - start);
      const columns = [rows.periods, rows.releases, rows.values, rows.bases];
      parts.push([
        ...[seriesId, batchId].map((id) => `${id},`.repeat(count).slice(0, -1)),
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

/** Inserts the rows that have an arrival, which are few, and returns the rest. */
async function insertArrivals(connection: Connection, all: NewRows[]): Promise<NewRows[]> {
  const instant = (at: number | undefined): string => (at === undefined ? 'null' : new Date(at).toISOString());
  const arrived = all.flatMap(({ seriesId, batchId, rows }) =>
    listArrivals(rows).map(([row, arrival]) => {
      const { at, ledger, hiddenUntil, rehearsed, isNews, isRebase } = arrival;
      const marks =
        Number(rehearsed) * MARKS.rehearsed + Number(isNews) * MARKS.isNews + Number(isRebase) * MARKS.isRebase;
      const cells = [rows.periods[row], rows.releases[row], rows.values[row], rows.bases[row]];
      return [seriesId, batchId, ...cells, instant(at), ledger, instant(hiddenUntil), marks];
    }),
  );
  for (let start = 0; start < arrived.length; start += INSERT_CHUNK) {
    const chunk = arrived.slice(start, start + INSERT_CHUNK);
    const [ids, batches, periods, releases, values, bases, instants, ledgers, hidden, marks] = chunk[0].map(
      (_, column) => `{${chunk.map((cells) => cells[column]).join()}}`,
    );
    await connection.$executeRaw`
      insert into observation
        (series_id, batch_id, period, released_on, value, basis, arrived_at, arrived_after, hidden_until, marks)
      select unnest(${ids}::text::int[]), unnest(${batches}::text::int[]),
        date '1970-01-01' + unnest(${periods}::text::int[]), date '1970-01-01' + unnest(${releases}::text::int[]),
        nullif(unnest(${values}::text::float8[]), 'NaN'), unnest(${bases}::text::smallint[]),
        unnest(${instants}::text::timestamptz[]), unnest(${ledgers}::text::int[]),
        unnest(${hidden}::text::timestamptz[]), unnest(${marks}::text::smallint[])`;
  }
  return all.map(({ rows, ...ids }) => ({ ...ids, rows: filterRows(rows, (row) => !rows.arrivals?.[row]) }));
}

export async function insertRows(connection: Connection, all: NewRows[]): Promise<void> {
  const bulk = await insertArrivals(connection, all);
  for (const [ids, batches, periods, releases, values, bases] of toTextChunks(bulk)) {
    await connection.$executeRaw`
      insert into observation (series_id, batch_id, period, released_on, value, basis)
      select unnest(${ids}::text::int[]), unnest(${batches}::text::int[]),
        date '1970-01-01' + unnest(${periods}::text::int[]), date '1970-01-01' + unnest(${releases}::text::int[]),
        nullif(unnest(${values}::text::float8[]), 'NaN'), unnest(${bases}::text::smallint[])`;
  }
}

const COPY_HEADER = Buffer.from('PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0', 'latin1');
const COPY_TRAILER = Buffer.from([0xff, 0xff]);
const COPY_CHUNK_BYTES = 2 ** 16;
const COPY_ROW_BYTES = 52;
/** PostgreSQL counts days from 2000-01-01. */
const POSTGRES_EPOCH = 10_957;

/** PostgreSQL's binary COPY format: each row is its count of fields, then each field's length and bytes. */
function* toBinaryChunks(all: NewRows[]): Generator<Uint8Array> {
  yield COPY_HEADER;
  let view = new DataView(new ArrayBuffer(COPY_CHUNK_BYTES));
  let at = 0;
  const integer = (value: number): void => {
    view.setInt32(at, 4);
    view.setInt32(at + 4, value);
    at += 8;
  };
  for (const { seriesId, batchId, rows } of all) {
    for (let row = 0; row < rows.periods.length; row++) {
      if (at + COPY_ROW_BYTES > COPY_CHUNK_BYTES) {
        yield new Uint8Array(view.buffer, 0, at);
        [view, at] = [new DataView(new ArrayBuffer(COPY_CHUNK_BYTES)), 0];
      }
      view.setInt16(at, 6);
      at += 2;
      integer(seriesId);
      integer(batchId);
      integer(rows.periods[row] - POSTGRES_EPOCH);
      integer(rows.releases[row] - POSTGRES_EPOCH);
      view.setInt32(at, 2);
      view.setInt16(at + 4, rows.bases[row]);
      const isNull = Number.isNaN(rows.values[row]);
      view.setInt32(at + 6, isNull ? -1 : 8);
      // Adding zero turns -0 into 0, as the text that PGlite takes does, so that both stores give the same hashes.
      view.setFloat64(at + 10, rows.values[row] + 0);
      at += isNull ? 10 : 18;
    }
  }
  yield Buffer.concat([new Uint8Array(view.buffer, 0, at), COPY_TRAILER]);
}

/** Twice as fast as `insertRows`, but not for PGlite. */
export async function copyRows(connection: Connection, all: NewRows[]): Promise<void> {
  const { copyIn } = await import('./copy');
  const statement = 'copy observation (series_id, batch_id, period, released_on, basis, value) from stdin binary';
  await copyIn(connection, statement, toBinaryChunks(await insertArrivals(connection, all)));
}
