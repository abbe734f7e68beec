import { layersOf, range, type Layer, type Layout } from '../layout';
import type { Network } from '../network';
import { thresholdShares } from '../objective';
import type { Tensor, Tf } from './tensorflow';

/** One batch for each member. */
export interface Batch {
  /** For each step, members x inputs x samples. With samples last, joins and splits copy long runs. */
  steps: Tensor[];
  /** Members x samples x 1. */
  targets: Tensor;
  importance: Tensor;
}

/** A population's loss as TF.js operations, with the members on the leading axis, so autodiff gives every gradient. */
export class Graph {
  constructor(
    private readonly tf: Tf,
    private readonly network: Network,
    private readonly layout: Layout,
  ) {}

  /** Each member's weighted sum of losses, as members x 1, from weights of members x size. */
  losses(weights: Tensor, { steps, targets, importance }: Batch): Tensor {
    const { tf } = this;
    const weighted = tf.mul(this.sampleLosses(this.logits(weights, steps), targets), importance);
    return tf.sum(tf.reshape(weighted, [weights.shape[0], -1]), 1, true);
  }

  private logits(weights: Tensor, steps: Tensor[]): Tensor {
    const { tf, layout } = this;
    const [members, , samples] = steps[0].shape;
    const layers = layersOf(layout);
    const sizes = layers.map(({ inputs, outputs }) => (inputs + 1) * outputs);
    if (layout.gaps.count > 0) sizes.push(layout.gaps.count);
    // TF.js cannot differentiate a split into one part.
    const parts = sizes.length > 1 ? tf.split(weights, sizes, 1) : [weights];
    const ones = tf.fill([members, 1, samples], 1);

    // Each block's values at every step. Only an LSTM's blocks have more than one.
    const blocks: Tensor[][] = [];
    blocks[layout.inputBlock] = steps;
    for (const [index, layer] of layers.entries()) {
      const matrix = tf.reshape(parts[index], [members, layer.inputs + 1, layer.outputs]);
      const affine = (sources: Tensor[]): Tensor => tf.matMul(matrix, tf.concat([...sources, ones], 1), true);
      if (layer.kind === 'lstm') {
        blocks[layer.writes] = this.recur(layer, blocks[layer.reads[0]], affine);
      } else {
        const sums = affine(layer.reads.map((block) => blocks[block][blocks[block].length - 1]));
        blocks[layer.writes] = [layer.kind === 'linear' ? sums : tf[layer.kind](sums)];
      }
    }
    const scores = tf.transpose(blocks[layout.output.writes][0], [0, 2, 1]);
    if (layout.gaps.count === 0) return scores;
    const falls = tf.cumsum(tf.concat([tf.fill([members, 1], 0), tf.softplus(parts[layers.length])], 1), 1);
    return tf.sub(scores, tf.expandDims(falls, 1));
  }

  private recur(layer: Layer, below: Tensor[], affine: (sources: Tensor[]) => Tensor): Tensor[] {
    const { tf } = this;
    const [members, , samples] = below[0].shape;
    let state = tf.fill([members, this.layout.blocks[layer.writes], samples], 0);
    let cell = state;
    return below.map((inputs) => {
      const [input, forget, candidate, output] = tf.split(affine([inputs, state]), 4, 1);
      cell = tf.add(tf.mul(tf.sigmoid(input), tf.tanh(candidate)), tf.mul(tf.sigmoid(forget), cell));
      state = tf.mul(tf.sigmoid(output), tf.tanh(cell));
      return state;
    });
  }

  private sampleLosses(logits: Tensor, targets: Tensor): Tensor {
    const { tf } = this;
    const { head } = this.network;
    if (head.type === 'regression') return tf.squaredDifference(logits, targets);
    if (head.type === 'listwise') {
      const logShares = tf.logSoftmax(tf.reshape(logits, [-1, head.listSize]));
      return tf.neg(tf.mul(targets, tf.reshape(logShares, targets.shape)));
    }
    const shares = thresholdShares(this.network);
    const labels = tf.cast(tf.greater(targets, range(0, shares.length)), 'float32');
    return tf.mul(tf.sub(tf.softplus(logits), tf.mul(logits, labels)), shares);
  }
}
