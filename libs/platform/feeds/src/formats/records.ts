import { cellFromValue, type Cell, type Row } from '../cells/cell';
import { LIMITS, refuseAbove } from '../limits';

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

/** Lays records out as rows. A key gets its column when it is first seen; nested keys are joined by dots. */
export class RecordLayout {
  private readonly columns = new Map<string, number>();

  get header(): Row {
    return [...this.columns.keys()];
  }

  toRow(record: JsonObject): Row {
    const row: Cell[] = [];
    this.place(record, '', row, 0);
    return row;
  }

  private place(record: JsonObject, prefix: string, row: Cell[], depth: number): void {
    refuseAbove(depth, LIMITS.nesting, 'levels of nesting');
    for (const key in record) {
      const value = record[key];
      if (isObject(value)) this.place(value, `${prefix}${key}.`, row, depth + 1);
      else row[this.columnIndex(prefix + key)] = cellFromValue(value);
    }
  }

  private columnIndex(key: string): number {
    const known = this.columns.get(key);
    if (known !== undefined) return known;
    refuseAbove(this.columns.size + 1, LIMITS.columns, 'columns');
    return this.columns.set(key, this.columns.size).size - 1;
  }
}

export function recordRows(records: Iterable<JsonObject>): Row[] {
  const layout = new RecordLayout();
  let cells = 0;
  const rows = Array.from(records, (record) => {
    const row = layout.toRow(record);
    refuseAbove((cells += row.length), LIMITS.cells, 'cells');
    return row;
  });
  return [layout.header, ...rows];
}
