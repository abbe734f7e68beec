import type { Day } from '@leadline/domain';
import { cropTo, EMPTY_COLUMN, type Column } from '@leadline/series';

export type Columns = ReadonlyMap<string, Column>;

export function columnKey(name: string, asset?: string): string {
  return asset === undefined ? name : `${name}[${asset}]`;
}

/** Features and the outputs of models, by `columnKey`, as they stood on one date. */
export class FeatureView {
  constructor(
    readonly columns: Columns,
    readonly date: Day,
  ) {}

  /** An asset's own column, or the one that all assets share. */
  column(name: string, asset?: string): Column {
    return cropTo(this.columns.get(columnKey(name, asset)) ?? this.columns.get(name) ?? EMPTY_COLUMN, this.date);
  }
}
