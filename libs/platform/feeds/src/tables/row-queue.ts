import type { Row } from '../cells/cell';
import type { Sheet } from '../formats/sheet';
import { LIMITS, refuseAbove } from '../limits';

/** A sheet's rows, with a look ahead. Only the rows in view are in memory. */
export class RowQueue {
  /** The number of the next row, counting from 1. */
  number: number;
  private rows: Row[] = [];
  private position = 0;
  private cells = 0;
  private readonly source: AsyncIterator<Row[]> | Iterator<Row[]>;

  constructor({ batches, headerAdded }: Sheet) {
    this.number = headerAdded ? 0 : 1;
    this.source = Symbol.asyncIterator in batches ? batches[Symbol.asyncIterator]() : batches[Symbol.iterator]();
  }

  /** Undefined when the rows in view are used up: `peek` brings more. */
  get next(): Row | undefined {
    return this.rows.at(this.position);
  }

  skip(): void {
    this.position++;
    this.number++;
  }

  /** Fewer than `count` rows only at the end of the sheet. */
  async peek(count: number): Promise<Row[]> {
    while (this.rows.length - this.position < count) {
      const batch = await this.source.next();
      if (batch.done) break;
      for (const row of batch.value) {
        refuseAbove(row.length, LIMITS.columns, 'columns');
        this.cells += Math.max(1, row.length);
      }
      refuseAbove(this.cells, LIMITS.cells, 'cells');
      this.rows = this.rows.slice(this.position).concat(batch.value);
      this.position = 0;
    }
    return this.rows.slice(this.position, this.position + count);
  }

  async close(): Promise<void> {
    await this.source.return?.();
  }
}
