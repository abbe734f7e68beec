import { Refusal } from '@leadline/domain';
import { instantiate } from '@leadline/kernels';

type Kernel = (...addressesAndSizes: number[]) => number;
/** Documented where they are written, in `libs/numerics/kernels/assembly/linear`. */
type Kernels = Record<'firstFreeAddress' | 'centre' | 'crossProducts' | 'logitLoss', Kernel> & {
  memory: WebAssembly.Memory;
};

const PAGE_BYTES = 2 ** 16;
const MAX_BYTES = 2 ** 31 - PAGE_BYTES;
const TILE_ROWS = 256;

let loaded: Kernels | undefined;

/** A loss, its downhill gradient, and the lower triangle of its second derivatives. */
export interface Curvature {
  loss: number;
  descent: number[];
  hessian: number[][];
}

/** Columns in the kernels' memory, which every design on a thread shares: only the latest may be used. */
export class Design {
  private readonly kernels = (loaded ??= instantiate('linear') as Kernels);
  private readonly floats: Float64Array;
  private readonly height: number;
  private readonly width: number;
  /** Where each part starts, counted in numbers. */
  private readonly starts: Record<'columns' | 'outcomes' | 'scratch' | 'matrix' | 'descent' | 'weights', number>;

  constructor(
    private readonly rows: number,
    private readonly count: number,
  ) {
    const [height, width] = [2 * Math.ceil(rows / 2), 3 * Math.ceil(count / 3)];
    [this.height, this.width] = [height, width];
    let used = 8 * Math.ceil(this.kernels.firstFreeAddress() / 64);
    const take = (size: number): number => (used += size) - size;
    this.starts = {
      columns: take(height * width),
      outcomes: take(height),
      scratch: take(TILE_ROWS * width),
      matrix: take(width * width),
      descent: take(width),
      weights: take(width),
    };
    if (8 * used > MAX_BYTES)
      throw new Refusal('this model needs more than 2 GB of memory. Use fewer inputs, or a window');
    const { memory } = this.kernels;
    if (8 * used > memory.buffer.byteLength) memory.grow(Math.ceil((8 * used - memory.buffer.byteLength) / PAGE_BYTES));
    this.floats = new Float64Array(memory.buffer);
    this.floats.fill(0, this.columnAt(count), this.columnAt(width));
  }

  /** Stores a column less its mean, which keeps the equations accurate for inputs far from zero. It gives the mean. */
  setCentred(column: number, values: ArrayLike<number>): number {
    this.floats.set(values, this.columnAt(column));
    return this.kernels.centre(8 * this.columnAt(column), this.rows);
  }

  /** Makes the first column a constant, and stores the outcomes that `logitLoss` compares with. */
  setOutcomes(outcomes: ArrayLike<number>): void {
    const { floats, starts, rows, height } = this;
    floats.fill(1, starts.columns, starts.columns + rows).fill(0, starts.columns + rows, starts.columns + height);
    floats.fill(0, starts.outcomes + rows, starts.outcomes + height).set(outcomes, starts.outcomes);
  }

  /** The lower triangle of the products of every two columns. */
  crossProducts(): number[][] {
    this.kernels.crossProducts(8 * this.starts.matrix, 8 * this.starts.columns, 8 * this.height, this.width);
    return this.readTriangle();
  }

  /** The summed log loss of a logit with one weight for each column. */
  logitLoss(weights: number[]): Curvature {
    const { floats, starts, height, width, rows } = this;
    floats.fill(0, starts.weights, starts.weights + width).set(weights, starts.weights);
    const { matrix, descent, columns, outcomes, scratch } = starts;
    const loss = this.kernels.logitLoss(
      8 * matrix,
      8 * descent,
      8 * columns,
      8 * height,
      width,
      8 * outcomes,
      8 * starts.weights,
      8 * scratch,
    );
    return {
      loss: loss - (height - rows) * Math.LN2,
      descent: this.read(descent, this.count),
      hessian: this.readTriangle(),
    };
  }

  private columnAt(column: number): number {
    return this.starts.columns + column * this.height;
  }

  private read(start: number, count: number): number[] {
    const values: number[] = [];
    for (let at = 0; at < count; at++) values.push(this.floats[start + at]);
    return values;
  }

  private readTriangle(): number[][] {
    const triangle: number[][] = [];
    for (let row = 0; row < this.count; row++) triangle.push(this.read(this.starts.matrix + row * this.width, row + 1));
    return triangle;
  }
}
