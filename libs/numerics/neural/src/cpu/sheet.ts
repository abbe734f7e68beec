import { allLayers, type Layer, type Layout } from '../layout';
import { listSize, outputCount, stepCount, type Network } from '../network';

/** The samples in a tile, and the bytes in a row. See `libs/numerics/kernels/assembly/neural/sheet.ts`. */
export const LANES = 8;
export const ROW = 32;

/** The samples that pass through the network together: few enough for their activations to stay in cache. */
const CHUNK = { recurrent: 32, plain: 128 };

/** Where a layer works, in bytes from the top of a column. */
export interface Placement {
  layer: Layer;
  input: number;
  output: number;
  units: number;
  /** An LSTM's gates, cell and squashed cell. */
  cells: number;
  /** The inputs that are other units, and so need a gradient: the first and how many. */
  firstFed: number;
  fed: number;
}

/** A column holds every block, then the thresholds' logits, then the gradients of both, then the LSTMs' cells. */
export interface Sheet {
  placements: Placement[];
  input: number;
  /** The rows of all hidden units. */
  hidden: { start: number; rows: number };
  logits: number;
  /** From a value to its gradient. */
  toGradient: number;
  stride: number;
  /** The columns that one tile takes. */
  records: number;
  chunk: number;
}

export function arrangeSheet(network: Network, layout: Layout): Sheet {
  const { blocks, inputBlock } = layout;
  const blockStart = (block: number): number => ROW * blocks.slice(0, block).reduce((sum, width) => sum + width, 0);
  const coral = network.head.type === 'coral';
  const toGradient = blockStart(blocks.length) + (coral ? ROW * outputCount(network) : 0);
  let end = 2 * toGradient;
  const placements = allLayers(layout).map((layer): Placement => {
    const [units, cells] = [blocks[layer.writes], end];
    if (layer.kind === 'lstm') end += 6 * units * ROW;
    return {
      layer,
      input: blockStart(layer.reads[0]),
      output: blockStart(layer.writes),
      units,
      cells,
      firstFed: layer.reads[0] === inputBlock ? network.inputs : 0,
      fed: layer.inputs - (layer.reads.includes(inputBlock) ? network.inputs : 0),
    };
  });
  const recurrent = network.body.type === 'lstm';
  const size = listSize(network);
  return {
    placements,
    input: blockStart(inputBlock),
    hidden: {
      start: inputBlock === 0 ? blockStart(1) : 0,
      rows: blockStart(layout.output.writes) / ROW - network.inputs,
    },
    logits: blockStart(coral ? blocks.length : layout.output.writes),
    toGradient,
    // An odd number of cache lines, or the same row of every column would compete for one cache set.
    stride: 64 * (Math.ceil(end / 64) | 1),
    records: stepCount(network) + (recurrent ? layout.hidden.length : 0),
    chunk: size * Math.ceil((recurrent ? CHUNK.recurrent : CHUNK.plain) / size),
  };
}
