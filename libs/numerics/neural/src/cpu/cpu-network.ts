import { rowSpan } from '../checks';
import { biasOffset, computeLayout, type Layer, type Layout } from '../layout';
import { outputCount, stepCount, type Network, type Samples } from '../network';
import type { Arena, Kernels } from './arena';
import { LANES, ROW, arrangeSheet, type Placement, type Sheet } from './sheet';

const ACTIVATION_CODES = { linear: 0, tanh: 1, sigmoid: 2, relu: 3 };

/** From this size on, the faster of the two kernels for a layer's gradient is the one that copies its operands. */
const isWide = ({ inputs, outputs }: Layer): boolean => Math.min(inputs, outputs) >= 16;

/** The addresses of samples' arrays. */
export interface StoredSamples {
  features: number;
  rows: number;
}

/** A layer, with its weights packed for the product with its inputs and for the product with its gradient. */
interface Stage extends Placement {
  forward: number;
  backward: number;
}

/** One network in the kernels' memory. It passes one chunk of samples at a time, forward and then maybe backward. */
export class CpuNetwork {
  readonly layout: Layout;
  readonly sheet: Sheet;
  readonly weights: number;
  readonly outputs: number;
  /** Of the chunk last passed forward: its tiles, and the address of the columns that hold its outputs. */
  private tiles = 0;
  private top = 0;
  private readonly kernels: Kernels;
  private readonly stages: Stage[];
  private readonly columns: number;
  private readonly steps: number;

  constructor(
    private readonly arena: Arena,
    private readonly network: Network,
    weights: Float32Array,
  ) {
    this.kernels = arena.kernels;
    this.layout = computeLayout(network);
    this.sheet = arrangeSheet(network, this.layout);
    this.steps = stepCount(network);
    this.outputs = outputCount(network);
    this.weights = arena.store(weights);
    const panels = (inputs: number, outputs: number): number => arena.allocate((inputs + 1) * (outputs + 3));
    this.stages = this.sheet.placements.map((placement) => ({
      ...placement,
      forward: panels(placement.layer.inputs, placement.layer.outputs),
      backward: panels(placement.layer.outputs, placement.fed),
    }));
    const { records, chunk, stride } = this.sheet;
    this.columns = arena.allocate((records * Math.ceil(chunk / LANES) * stride) / 4);
    this.repack();
  }

  /** The address of the last chunk's outputs, before any sigmoid. */
  get logits(): number {
    return this.top + this.sheet.logits;
  }

  /** The memory that `backward` needs to work in. */
  get scratchBytes(): number {
    const inputs = Math.max(...this.stages.map(({ layer }) => (isWide(layer) ? layer.inputs : 0)));
    return this.kernels.wideScratchBytes(inputs, this.steps * Math.ceil(this.sheet.chunk / LANES));
  }

  /** Copies only the span of rows that the samples read. */
  storeSamples(samples: Samples): StoredSamples {
    const [start, end] = rowSpan(this.network, samples);
    const { inputs } = this.network;
    const shift = start + this.steps - 1;
    return {
      features: this.arena.store(samples.features.subarray(start * inputs, end * inputs)),
      rows: this.arena.store(samples.rows.map((row) => row - shift)),
    };
  }

  /** Must follow every change of the weights. */
  repack(): void {
    for (const { layer, forward, backward, firstFed, fed } of this.stages) {
      const { inputs, outputs } = layer;
      const matrix = this.weights + 4 * layer.offset;
      this.kernels.pack(forward, matrix, this.weights + 4 * biasOffset(layer), inputs, outputs, outputs, 1);
      this.kernels.pack(backward, matrix + 4 * firstFed * outputs, 0, outputs, fed, 1, outputs);
    }
  }

  /** Passes the `count` samples whose indices are at the address `order`. */
  forward({ features, rows }: StoredSamples, order: number, count: number): void {
    const { kernels, steps, columns } = this;
    const { stride, input: featureRows, records } = this.sheet;
    const tiles = (this.tiles = Math.ceil(count / LANES));
    const top = (this.top = columns + (records - 1) * tiles * stride);
    kernels.gather(columns + featureRows, stride, features, this.network.inputs, steps, rows, order, count);

    let first = columns;
    for (const { layer, input, output, cells, units, forward } of this.stages) {
      if (layer.kind === 'lstm') {
        kernels.lstmForward(first + input, first + cells, forward, layer.inputs, units, steps, tiles, stride);
        first += tiles * stride;
      } else {
        kernels.product(top + output, top + input, forward, layer.inputs, units, tiles, stride, 0);
        kernels.activate(top + output, units, tiles, stride, ACTIVATION_CODES[layer.kind]);
      }
    }
    if (this.network.head.type === 'coral') {
      const gaps = this.weights + 4 * this.layout.gaps.offset;
      kernels.spreadThresholds(this.logits, gaps, this.outputs, tiles, stride);
    }
  }

  /** Carries the gradient of the logits back, and adds the weights' gradient to the array at `gradient`. */
  backward(gradient: number, scratch: number): void {
    const { kernels, steps, tiles, top, stages } = this;
    const { stride, toGradient, records, hidden } = this.sheet;
    const slopes = top + toGradient;
    if (this.network.head.type === 'coral') {
      const gaps = 4 * this.layout.gaps.offset;
      kernels.spreadGradient(
        this.logits + toGradient,
        this.weights + gaps,
        gradient + gaps,
        this.outputs,
        tiles,
        stride,
      );
    }
    kernels.clear(this.columns + toGradient + hidden.start, hidden.rows, records * tiles, stride);

    for (let depth = stages.length - 1; depth >= 0; depth--) {
      const { layer, input, output, cells, units, backward, firstFed, fed } = stages[depth];
      const { inputs, outputs } = layer;
      const matrix = gradient + 4 * layer.offset;
      const weightGradient = isWide(layer) ? kernels.wideWeightGradient : kernels.weightGradient;
      const fedSlopes = toGradient + input + ROW * firstFed;
      if (layer.kind === 'lstm') {
        const first = this.columns + depth * tiles * stride;
        kernels.lstmBackward(first + fedSlopes, first + cells, backward, fed, units, steps, tiles, stride);
        weightGradient(matrix, first + input, first + cells, inputs, outputs, steps * tiles, stride, scratch);
      } else {
        kernels.activationGradient(top + output, toGradient, units, tiles, stride, ACTIVATION_CODES[layer.kind]);
        kernels.product(top + fedSlopes, slopes + output, backward, units, fed, tiles, stride, 1);
        weightGradient(matrix, top + input, slopes + output, inputs, outputs, tiles, stride, scratch);
      }
    }
  }
}
