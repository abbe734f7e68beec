import type { Frequency } from './calendar';

/**
 * One series as a file or a connector gives it, in columns of equal length.
 * Rows are sorted by period, then by release, and no pair of the two repeats.
 */
export interface SourceSeries {
  name: string;
  frequency: Frequency;
  /** Each period's first day. */
  periods: Int32Array;
  /** With vintages, NaN says that the vintage dropped the period. Without them, missing values are left out. */
  values: Float64Array;
  /** The source's own vintage dates, where it has them: one row for each first release or change. */
  releases?: Int32Array;
}
