import { allLayers, computeLayout, range, type Layout } from '../layout';
import { outputCount, stepCount, type Network } from '../network';
import type { Tensor, Tf } from '../xla/tensorflow';
import type { ControlFlow } from '../xla/tracer';

/** One batch for each member. Tensors are members x units x samples throughout, so narrow layers still fill vectors. */
export interface Batch {
  /** The features at one step of every sample's window. */
  inputsAt(step: Tensor): Tensor;
  targets: Tensor;
  importance: Tensor;
  /** What each output's loss is multiplied by. */
  shares: Tensor;
}

/** An LSTM layer's gates before their activations, from its stacked sources. */
type GateSums = (layer: number, sources: Tensor) => Tensor;

/** Where the time loop left an LSTM. */
interface Recurrence {
  /** Each layer's state and cell in turn. */
  memory: Tensor[];
  /** Stacked over the loop's rounds: the memory before each, and then each of its sums of gates. */
  history: Tensor[];
}

/**
 * The loss of many networks of one shape as TF.js operations, with the members on the leading axis.
 *
 * An LSTM's last `unroll` steps or fewer are written out, and differentiated with the rest of the network. Earlier ones
 * run in a loop, `unroll` to a round, which keeps its products so that the backward loop repeats only cheap operations.
 */
export class NetworkLoss {
  private readonly layout: Layout;
  private readonly rounds: number;

  constructor(
    private readonly tf: Tf,
    private readonly flow: ControlFlow,
    private readonly network: Network,
    private readonly unroll: number,
  ) {
    this.layout = computeLayout(network);
    this.rounds = Math.ceil(stepCount(network) / unroll) - 1;
  }

  /** Each member's weighted sum of losses, as members x 1, from weights of members x size. */
  value(weights: Tensor, batch: Batch): Tensor {
    const parameters = this.unpack(weights);
    return this.finish(parameters, this.loopForward(parameters, batch, false).memory, batch);
  }

  /** Also gives the gradient of each member's sum times its `scale`. */
  valueAndGradient(weights: Tensor, batch: Batch, scale: Tensor): { value: Tensor; gradient: Tensor } {
    const { tf } = this;
    const parameters = this.unpack(weights);
    const count = parameters.length;
    const { memory, history } = this.loopForward(parameters, batch, true);
    const finish = (...all: Tensor[]): Tensor => this.finish(all.slice(0, count), all.slice(count), batch);
    const { value, grads } = tf.valueAndGrads(finish)([...parameters, ...memory], scale);
    const slopes = this.loopBackward(parameters, history, grads, batch).slice(0, count);
    const flat = slopes.map((slope) => tf.reshape(slope, [weights.shape[0], -1]));
    return { value, gradient: tf.concat(flat, 1) };
  }

  /** Each layer's matrix, then CORAL's gaps if there are any. */
  private unpack(weights: Tensor): Tensor[] {
    const { tf, layout } = this;
    const shapes = allLayers(layout).map(({ inputs, outputs }) => [inputs + 1, outputs]);
    if (layout.gaps.count > 0) shapes.push([layout.gaps.count, 1]);
    const sizes = shapes.map(([rows, columns]) => rows * columns);
    return tf.split(weights, sizes, 1).map((part, at) => tf.reshape(part, [weights.shape[0], ...shapes[at]]));
  }

  /** The sources one above the other, and then ones, which meet a matrix's last row of biases. */
  private stacked(sources: Tensor[]): Tensor {
    const { tf } = this;
    return tf.concat([...sources, tf.fill(sources[0].shape.with(1, 1), 1)], 1);
  }

  /** Takes every LSTM layer through `count` steps, from the first step of `round`. */
  private advance(sumGates: GateSums, start: Tensor[], batch: Batch, round: Tensor, count: number): Tensor[] {
    const { tf } = this;
    const memory = [...start];
    for (const offset of range(0, count)) {
      let below = batch.inputsAt(tf.add(tf.mul(round, this.integer(this.unroll)), this.integer(offset)));
      for (const layer of this.layout.hidden.keys()) {
        const [state, cell] = memory.slice(2 * layer);
        const [input, forget, candidate, output] = this.gates(sumGates(layer, this.stacked([below, state])));
        const nextCell = tf.add(tf.mul(input, candidate), tf.mul(forget, cell));
        below = tf.mul(output, tf.tanh(nextCell));
        memory.splice(2 * layer, 2, below, nextCell);
      }
    }
    return memory;
  }

  /** A sigmoid is a scaled tanh, so one operation squashes all four gates. */
  private gates(sums: Tensor): Tensor[] {
    const { tf } = this;
    const [, rows = 0] = sums.shape;
    const scales = [0.5, 0.5, 1, 0.5].flatMap((scale) => range(0, rows / 4).map(() => [scale]));
    const squashed = tf.split(tf.tanh(tf.mul(sums, scales)), 4, 1);
    return squashed.map((gate, at) => (at === 2 ? gate : tf.add(0.5, tf.mul(0.5, gate))));
  }

  private loopForward(parameters: Tensor[], batch: Batch, keepHistory: boolean): Recurrence {
    const { tf, flow, layout, rounds, unroll } = this;
    const zeros = (units: number): Tensor => tf.fill(batch.targets.shape.with(1, units), 0);
    const layers = layout.hidden.filter(({ kind }) => kind === 'lstm');
    const start = layers.flatMap(({ writes }) => [zeros(layout.blocks[writes]), zeros(layout.blocks[writes])]);
    if (rounds === 0) return { memory: start, history: [] };

    const kept = [...start, ...range(0, unroll).flatMap(() => layers.map(({ outputs }) => zeros(outputs)))];
    const stacks = keepHistory ? kept.map(({ shape }) => tf.fill([rounds, ...shape], 0)) : [];
    // Transposing once, outside the loop, spares each product from doing it.
    const transposed = layers.map((_, layer) => tf.transpose(parameters[layer], [0, 2, 1]));
    const ends = flow.loop(this.integer(0), this.integer(rounds), [...start, ...stacks], (round, carried) => {
      const seen = carried.slice(0, start.length);
      const sumGates: GateSums = (layer, sources) => {
        seen.push(tf.matMul(transposed[layer], sources));
        return seen[seen.length - 1];
      };
      const memory = this.advance(sumGates, [...seen], batch, round, unroll);
      return [...memory, ...carried.slice(start.length).map((stack, at) => flow.write(stack, round, seen[at]))];
    });
    return { memory: ends.slice(0, start.length), history: ends.slice(start.length) };
  }

  /** Carries the slopes of the parameters, and of the memory that follows them, back through the loop. */
  private loopBackward(parameters: Tensor[], history: Tensor[], slopes: Tensor[], batch: Batch): Tensor[] {
    const { tf, flow, rounds } = this;
    if (rounds === 0) return slopes;
    const layers = this.layout.hidden.length;
    const start = [...slopes.slice(0, layers), ...slopes.slice(parameters.length)];
    const ends = flow.loop(this.integer(0), this.integer(rounds), start, (done, carried) => {
      const round = tf.sub(this.integer(rounds - 1), done);
      const seen = history.map((stack) => flow.read(stack, round));
      const memory = seen.splice(0, 2 * layers);
      // The product is there for its gradient. Its value comes from the history, so XLA leaves it uncomputed.
      const recall = tf.customGrad(() => ({ value: seen.shift() as Tensor, gradFunc: (slope: Tensor) => slope }));
      const advance = (...all: Tensor[]): Tensor => {
        const sumGates: GateSums = (layer, sources) => recall(tf.matMul(all[layer], sources, true));
        return tf.concat(this.advance(sumGates, all.slice(layers), batch, round, this.unroll), 1);
      };
      const own = tf.grads(advance)([...parameters.slice(0, layers), ...memory], tf.concat(carried.slice(layers), 1));
      return own.map((slope, at) => (at < layers ? tf.add(carried[at], slope) : slope));
    });
    return [...ends.slice(0, layers), ...slopes.slice(layers)];
  }

  /** Everything after the time loop: the remaining steps or the dense layers, the head, and the sum of its losses. */
  private finish(parameters: Tensor[], memory: Tensor[], batch: Batch): Tensor {
    const { tf, layout, network, rounds } = this;
    const blocks: Tensor[] = [];
    if (network.body.type === 'lstm') {
      const remaining = network.body.steps - rounds * this.unroll;
      const sumGates: GateSums = (layer, sources) => tf.matMul(parameters[layer], sources, true);
      const last = this.advance(sumGates, memory, batch, this.integer(rounds), remaining);
      layout.hidden.forEach(({ writes }, layer) => (blocks[writes] = last[2 * layer]));
    } else {
      blocks[layout.inputBlock] = batch.inputsAt(this.integer(0));
    }
    const layers = allLayers(layout);
    for (const { kind, reads, writes } of layers) {
      if (kind === 'lstm' || blocks[writes]) continue;
      // Two branches that read the same blocks share one product.
      const twins = [...layers.keys()].filter(
        (at) => layers[at].kind === kind && layers[at].reads.join() === reads.join(),
      );
      const matrix = tf.concat(
        twins.map((at) => parameters[at]),
        2,
      );
      const sums = tf.matMul(matrix, this.stacked(reads.map((block) => blocks[block])), true);
      const values = kind === 'linear' ? sums : tf[kind](sums);
      const parts = twins.length > 1 ? tf.split(values, twins.length, 1) : [values];
      twins.forEach((at, twin) => (blocks[layers[at].writes] = parts[twin]));
    }
    const scores = blocks[layout.output.writes];
    const logits = layout.gaps.count > 0 ? tf.sub(scores, this.falls(parameters[parameters.length - 1])) : scores;
    const weighted = tf.mul(this.sampleLosses(logits, batch), batch.importance);
    return tf.sum(tf.reshape(weighted, [weighted.shape[0], -1]), 1, true);
  }

  /** How far each of CORAL's thresholds lies below the first: the sum of the softplus of the gaps before it. */
  private falls(gaps: Tensor): Tensor {
    const { tf } = this;
    const { count } = this.layout.gaps;
    const precedes = range(0, count).map((gap) => range(0, count + 1).map((threshold) => Number(gap < threshold)));
    return tf.reshape(tf.sum(tf.mul(tf.softplus(gaps), precedes), 1), [-1, count + 1, 1]);
  }

  private sampleLosses(logits: Tensor, { targets, shares }: Batch): Tensor {
    const { tf, network } = this;
    const { head } = network;
    if (head.type === 'regression') return tf.square(tf.sub(logits, targets));
    if (head.type === 'listwise') {
      const logShares = tf.logSoftmax(tf.reshape(logits, [-1, head.listSize]));
      return tf.neg(tf.mul(targets, tf.reshape(logShares, targets.shape)));
    }
    const thresholds = range(0, outputCount(network)).map((level) => [level]);
    const labels = tf.cast(tf.greater(targets, thresholds), 'float32');
    return tf.mul(tf.sub(tf.softplus(logits), tf.mul(logits, labels)), shares);
  }

  private integer(value: number): Tensor {
    return this.tf.scalar(value, 'int32');
  }
}
