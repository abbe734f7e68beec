import { IMPOSSIBLE, type Trellis } from './trellis';

/** Short enough that a run's features stay in the processor's first cache. */
const MAX_RUN_ROWS = 96;
/** Beyond this many numbers, features are recomputed piece by piece and not kept. */
const MAX_KEPT_FEATURES = 2 ** 21;
/** The kernel works on four features at a time. */
const SPARE_MOMENTS = 3;

export interface FeatureLayout {
  columns: number;
  /** Whether the only products are squares. */
  diagonal: boolean;
  /** Each row's pattern: rows of one pattern share their coefficients and their moments. */
  patternOfRow: Int32Array;
  patterns: number;
}

interface Piece {
  firstRow: number;
  rows: number;
  firstRun: number;
  runs: number;
}

/**
 * Each row's features (1, x, x x'). A log-density is a linear function of them, and the M-step needs only their
 * weighted sums, so two matrix products serve every emission.
 */
export class Features {
  readonly count: number;
  /** Address of rows x columns, for the emission to fill once. A missing cell stays 0. */
  readonly values: number;
  /** Address of the runs of rows that share a pattern. */
  readonly runs: number;
  readonly runCount: number;
  private readonly coefficients: number;
  private readonly moments: number;
  private readonly expanded: number;
  private readonly pieces: Piece[];
  private held?: Piece;

  constructor(
    private readonly trellis: Trellis,
    private readonly layout: FeatureLayout,
  ) {
    const { workspace, rows, width, paths } = trellis;
    const { columns, diagonal, patterns } = layout;
    this.count = 1 + columns + (diagonal ? columns : (columns * (columns + 1)) / 2);
    const pieceRows = Math.min(rows, Math.floor(MAX_KEPT_FEATURES / this.count));
    const { runs, pieces } = splitIntoRuns(layout.patternOfRow, pieceRows < rows ? Math.ceil(pieceRows / 64) : rows);
    this.pieces = pieces;
    this.runCount = runs.length / 2;
    this.runs = workspace.allocate(this.runCount);
    this.values = workspace.allocate(rows * columns);
    this.expanded = workspace.allocate(pieces[0].rows * this.count + SPARE_MOMENTS);
    this.coefficients = workspace.allocate(patterns * this.count * width);
    this.moments = workspace.allocate(patterns * (this.count + SPARE_MOMENTS) * width);
    workspace.integers(this.runs, runs.length).set(runs);
    for (let pattern = 0; paths < width && pattern < patterns; pattern++) {
      this.setCoefficient(pattern, paths, 0, trellis.logarithmic ? IMPOSSIBLE : 0);
    }
  }

  /** The feature x[a]. Feature 0 is the constant. */
  linear(a: number): number {
    return 1 + a;
  }

  /** The feature x[a] x[b], for b <= a. */
  product(a: number, b: number): number {
    return 1 + this.layout.columns + (this.layout.diagonal ? a : (a * (a + 1)) / 2 + b);
  }

  setCoefficient(pattern: number, path: number, feature: number, value: number): void {
    const { workspace, width } = this.trellis;
    workspace.floats[(this.coefficients >> 3) + (pattern * this.count + feature) * width + path] = value;
  }

  moment(pattern: number, path: number, feature: number): number {
    const { workspace, width } = this.trellis;
    return workspace.floats[(this.moments >> 3) + (pattern * (this.count + SPARE_MOMENTS) + feature) * width + path];
  }

  /** Writes features times coefficients, rows x width. */
  project(out = this.trellis.likelihoods): void {
    const { workspace, width } = this.trellis;
    for (const piece of this.pieces) {
      const rows = out + piece.firstRow * width * 8;
      workspace.clear(rows, piece.rows * width);
      this.run(workspace.kernels.projectFeatures, piece, this.coefficients, rows);
    }
  }

  /** Sums the features under each column of weights, rows x width, for `moment` to read. */
  accumulate(weights = this.trellis.posteriors): void {
    const { workspace, width } = this.trellis;
    workspace.clear(this.moments, this.layout.patterns * (this.count + SPARE_MOMENTS) * width);
    for (const piece of this.pieces) {
      this.run(workspace.kernels.accumulateMoments, piece, this.moments, weights + piece.firstRow * width * 8);
    }
  }

  private run(kernel: (...parameters: number[]) => number, piece: Piece, tables: number, rows: number): void {
    const { workspace, width } = this.trellis;
    if (this.held !== piece) {
      const { columns, diagonal } = this.layout;
      const values = this.values + piece.firstRow * columns * 8;
      workspace.kernels.expandFeatures(values, piece.rows, columns, Number(diagonal), this.expanded);
      this.held = piece;
    }
    kernel(this.runs + piece.firstRun * 8, piece.runs, this.expanded, this.count, tables, rows, width);
  }
}

/** Runs are pairs of (rows, pattern). */
function splitIntoRuns(patternOfRow: Int32Array, pieceRows: number): { runs: number[]; pieces: Piece[] } {
  const runs: number[] = [];
  const pieces: Piece[] = [];
  for (let firstRow = 0; firstRow < patternOfRow.length; firstRow += pieceRows) {
    const end = Math.min(firstRow + pieceRows, patternOfRow.length);
    const firstRun = runs.length / 2;
    for (let row = firstRow; row < end;) {
      const begin = row;
      const limit = Math.min(end, begin + MAX_RUN_ROWS);
      while (row < limit && patternOfRow[row] === patternOfRow[begin]) row++;
      runs.push(row - begin, patternOfRow[begin]);
    }
    pieces.push({ firstRow, rows: end - firstRow, firstRun, runs: runs.length / 2 - firstRun });
  }
  return { runs, pieces };
}
