import { errorMessage, Refusal } from '@leadline/domain';
import { parquetMetadata, parquetRead, parquetSchema, type FileMetaData } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { cellFromValue, type Row } from '../cells/cell';
import { LIMITS, refuseAbove, refuseExpansion } from '../limits';
import { columnZones, zonedFormatter } from './parquet-zones';
import type { Sheet } from './sheet';

const BATCH_CELLS = 20_000;

function unreadable(error: unknown): Refusal {
  return error instanceof Refusal ? error : new Refusal(`it is not readable Parquet (${errorMessage(error)})`);
}

async function* rowsOf(file: ArrayBuffer, metadata: FileMetaData, header: string[]): AsyncGenerator<Row[]> {
  const formatters = new Map([...columnZones(metadata)].map(([name, zone]) => [name, zonedFormatter(zone)]));
  let rowStart = 0;
  const step = Math.ceil(BATCH_CELLS / header.length);
  for (const group of metadata.row_groups) {
    const count = Number(group.num_rows);
    const columns = new Map(header.map((name) => [name, new Array<unknown>(count)]));
    await parquetRead({
      file,
      metadata,
      compressors,
      rowStart,
      rowEnd: rowStart + count,
      onChunk({ columnName, columnData, rowStart: first }) {
        const column = columns.get(columnName) ?? [];
        const inZone = formatters.get(columnName);
        for (let at = 0; at < columnData.length; at++) {
          const value: unknown = columnData[at];
          column[first - rowStart + at] = inZone && value instanceof Date ? inZone(value) : value;
        }
      },
    });
    const values = [...columns.values()];
    for (let start = 0; start < count; start += step) {
      yield Array.from({ length: Math.min(step, count - start) }, (_, at) =>
        values.map((column) => cellFromValue(column[start + at])),
      );
    }
    rowStart += count;
  }
}

async function* readBatches(bytes: Buffer): AsyncGenerator<Row[]> {
  try {
    const file = new Uint8Array(bytes).buffer;
    const metadata = parquetMetadata(file);
    const header = parquetSchema(metadata).children.map(({ element }) => element.name);
    const chunks = metadata.row_groups.flatMap((group) => group.columns);
    const unpacked = chunks.reduce((sum, chunk) => sum + Number(chunk.meta_data?.total_uncompressed_size ?? 0), 0);
    const rows = metadata.row_groups.reduce((sum, group) => sum + Number(group.num_rows), 0);
    refuseExpansion(bytes.length, unpacked, LIMITS.bytes);
    refuseAbove(rows * header.length, LIMITS.cells, 'cells');
    yield [header];
    yield* rowsOf(file, metadata, header);
  } catch (error) {
    throw unreadable(error);
  }
}

export function parquetSheet(bytes: Buffer): Sheet {
  return { description: 'Parquet', headerAdded: true, batches: readBatches(bytes) };
}
