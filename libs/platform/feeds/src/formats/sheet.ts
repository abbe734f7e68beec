import type { Row } from '../cells/cell';

/** A grid of cells: a text file, one sheet of a workbook, or one list in a JSON document. */
export interface Sheet {
  name?: string;
  /** What the sheet is about, where its format says so outside the grid. It becomes part of each series' name. */
  subject?: string;
  /** The names of a workbook's other sheets. */
  siblings?: ReadonlySet<string>;
  /** Set for delimited text. */
  delimiter?: string;
  /** Set for a workbook whose day counts start in 1904. */
  countsFrom1904?: boolean;
  /** Set where the header is not a row of the file, so that the first record is row 1. */
  headerAdded?: boolean;
  /** How it was decoded, in words for the preview. */
  description: string;
  /** Every row, blank ones too, so that counting gives row numbers. */
  batches: AsyncIterable<Row[]> | Iterable<Row[]>;
}
