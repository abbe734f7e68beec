import { outputCount, type Activation, type Body, type Network } from './network';

/**
 * One matrix of the weights: `(inputs + 1) x outputs`, row by row, with the biases as its last row. An LSTM's rows are
 * the layer below and then its own state; its columns are the input, forget, candidate and output gates in turn.
 */
export interface Layer {
  kind: Activation | 'linear' | 'lstm';
  /** The blocks that it reads, side by side. They are always consecutive. */
  reads: number[];
  writes: number;
  inputs: number;
  outputs: number;
  /** Where its matrix starts in the weights. */
  offset: number;
}

/** A network as blocks of units and the layers between them: all that an engine or the exporter needs to know. */
export interface Layout {
  /** The width of each block. */
  blocks: number[];
  inputBlock: number;
  hidden: Layer[];
  output: Layer;
  /** CORAL's `classes - 2` gaps end the weights. Their softplus is the fall from one threshold's bias to the next. */
  gaps: { offset: number; count: number };
  /** The number of weights. */
  size: number;
}

type Wire = Pick<Layer, 'kind' | 'reads' | 'writes'>;

interface Wiring {
  blocks: number[];
  inputBlock: number;
  hidden: Wire[];
  outputReads: number[];
}

export function computeLayout(network: Network): Layout {
  const { body, head, inputs } = network;
  const wiring = body.type === 'lstm' ? recurrentWiring(inputs, body.hidden) : branchedWiring(inputs, body);
  const blocks = [...wiring.blocks, head.type === 'coral' ? 1 : outputCount(network)];
  let size = 0;
  const place = (wire: Wire): Layer => {
    const inputs = wire.reads.reduce((sum, block) => sum + blocks[block], 0);
    const layer = { ...wire, inputs, outputs: blocks[wire.writes] * (wire.kind === 'lstm' ? 4 : 1), offset: size };
    size += (inputs + 1) * layer.outputs;
    return layer;
  };
  const hidden = wiring.hidden.map(place);
  const output = place({ kind: 'linear', reads: wiring.outputReads, writes: blocks.length - 1 });
  const gaps = { offset: size, count: head.type === 'coral' ? head.classes - 2 : 0 };
  return { blocks, inputBlock: wiring.inputBlock, hidden, output, gaps, size: size + gaps.count };
}

export function allLayers({ hidden, output }: Layout): Layer[] {
  return [...hidden, output];
}

export function biasOffset({ offset, inputs, outputs }: Layer): number {
  return offset + inputs * outputs;
}

function recurrentWiring(inputs: number, widths: number[]): Wiring {
  return {
    blocks: [inputs, ...widths],
    inputBlock: 0,
    hidden: widths.map((_, below) => ({ kind: 'lstm', reads: [below, below + 1], writes: below + 1 })),
    outputReads: [widths.length],
  };
}

/** A perceptron is the first topology with one branch. The input comes last, which keeps all reads consecutive. */
function branchedWiring(inputs: number, body: Exclude<Body, { type: 'lstm' }>): Wiring {
  const [branches, topology] = body.type === 'modular' ? [2, body.topology] : [1, 1];
  const widths = body.hidden.flatMap((width) => Array<number>(branches).fill(width));
  const inputBlock = widths.length;
  const blocksRead = (block: number): number[] => {
    if (block < branches) return [inputBlock];
    const level = block - (block % branches);
    return topology === 4 ? range(level - branches, level) : [block - branches];
  };
  const first = topology >= 3 ? 0 : Math.max(0, inputBlock - branches);
  return {
    blocks: [...widths, inputs],
    inputBlock,
    hidden: widths.map((_, block) => ({ kind: body.activation ?? 'tanh', reads: blocksRead(block), writes: block })),
    outputReads: range(first, topology >= 2 || inputBlock === 0 ? inputBlock + 1 : inputBlock),
  };
}

export function range(start: number, end: number): number[] {
  return Array.from({ length: end - start }, (_, index) => start + index);
}
