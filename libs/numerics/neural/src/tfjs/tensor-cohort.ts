import { ADAM } from '../adam';
import type { Cohort, Entrant, EpochOutcome, EpochPlan, Pause } from '../engine';
import { layoutOf, type Layout } from '../layout';
import { batchSize, listSize, stepCount } from '../network';
import { decayRates } from '../objective';
import { DeviceSamples } from './device-samples';
import { Graph } from './graph';
import type { Tensor, Tf } from './tensorflow';

/** Validation samples pass this many at a time, rounded up to whole lists. */
export const VALIDATION_WIDTH = 128;

/** Members x weights, but for `clipNorm`, which is members x 1. */
type State = Record<'weights' | 'mean' | 'square' | 'decay' | 'clipNorm', Tensor>;

interface Runner {
  place: number;
  entrant: Entrant;
  plan: EpochPlan;
}

/** Members of one shape, trained by one set of tensor operations. Results are read back once an epoch. */
export class TensorCohort implements Cohort {
  private readonly layout: Layout;
  private readonly graph: Graph;
  private readonly data: DeviceSamples;
  private state: State;
  /** The entrants that the state's rows belong to. */
  private places: number[];

  constructor(
    private readonly tf: Tf,
    private readonly entrants: Entrant[],
  ) {
    const [{ network }] = entrants;
    const layout = (this.layout = layoutOf(network));
    this.graph = new Graph(tf, network, layout);
    const sets = entrants.flatMap(({ train, validation }) => (validation ? [train, validation] : [train]));
    this.data = new DeviceSamples(tf, sets, network.inputs, stepCount(network));
    this.places = entrants.map((_, place) => place);
    this.state = {
      weights: this.table(entrants.map((entrant) => entrant.initialWeights)),
      mean: tf.zeros([entrants.length, layout.size]),
      square: tf.zeros([entrants.length, layout.size]),
      decay: this.table(entrants.map(({ training }) => decayRates(layout, training.l2))),
      clipNorm: this.table(entrants.map(({ training }) => [training.clipNorm ?? Infinity])),
    };
  }

  async runEpoch(plans: (EpochPlan | undefined)[], pause: Pause): Promise<(EpochOutcome | undefined)[]> {
    const runners = plans.flatMap((plan, place) => (plan ? [{ place, entrant: this.entrants[place], plan }] : []));
    this.keepOnly(runners.map(({ place }) => place));
    const training = await this.train(runners, pause);
    const validation = await this.validate(runners, pause);
    const weights = this.state.weights.dataSync<'float32'>();
    const { size } = this.layout;

    const outcomes = plans.map((): EpochOutcome | undefined => undefined);
    for (const [row, { place, entrant }] of runners.entries()) {
      outcomes[place] = {
        losses: {
          training: training[row] / entrant.train.rows.length,
          validation: entrant.validation && validation[row] / entrant.validation.rows.length,
        },
        weights: weights.subarray(row * size, (row + 1) * size),
      };
    }
    return outcomes;
  }

  close(): void {
    this.tf.dispose(this.state);
    this.data.dispose();
  }

  private table(rows: ArrayLike<number>[]): Tensor {
    const width = rows[0].length;
    const values = new Float32Array(rows.length * width);
    rows.forEach((row, index) => values.set(row, index * width));
    return this.tf.tensor(values, [rows.length, width]);
  }

  private change(changes: Partial<State>): void {
    for (const [name, tensor] of Object.entries(changes) as [keyof State, Tensor][]) {
      this.state[name].dispose();
      this.state[name] = this.tf.keep(tensor);
    }
  }

  /** Drops the members that have finished, so that they cost nothing more. */
  private keepOnly(places: number[]): void {
    if (places.length === this.places.length) return;
    const rows = places.map((place) => this.places.indexOf(place));
    const kept = Object.entries(this.state).map(([name, tensor]) => [name, this.tf.gather(tensor, rows)]);
    this.change(Object.fromEntries(kept) as State);
    this.places = places;
  }

  /** Adds up each member's losses on the device, freeing every batch's tensors before the next. */
  private async sumOverBatches(
    batches: number,
    pause: Pause,
    losses: (batch: number) => Tensor,
  ): Promise<Float32Array> {
    const { tf } = this;
    let total = tf.zeros([this.places.length, 1]);
    try {
      for (let batch = 0; batch < batches; batch++) {
        const before = total;
        total = tf.tidy(() => tf.add(before, losses(batch)));
        before.dispose();
        await pause();
      }
      return total.dataSync<'float32'>();
    } finally {
      total.dispose();
    }
  }

  private train(runners: Runner[], pause: Pause): Promise<Float32Array> {
    const { tf } = this;
    const size = batchSize(runners[0].entrant);
    const batches = runners.reduce((most, { plan }) => Math.max(most, plan.stepSizes.length), 0);
    return this.sumOverBatches(batches, pause, (index) => {
      const picks = runners.map(({ entrant, plan }) => ({
        examples: entrant.train,
        samples: plan.order.subarray(index * size, (index + 1) * size),
      }));
      // A member with fewer samples than the others runs out of batches first. Zeros then hold it still.
      const controls = picks.map(({ samples }, row) =>
        samples.length > 0 ? [1 / samples.length, 1, runners[row].plan.stepSizes[index]] : [0, 0, 0],
      );
      const [perSample, moving, stepSize] = tf.split(this.table(controls), 3, 1);
      const batch = this.data.batch(picks);
      const { value, grad } = tf.valueAndGrad((weights) => this.graph.losses(weights, batch))(
        this.state.weights,
        perSample,
      );
      this.update(grad, moving, stepSize);
      return value;
    });
  }

  private update(gradient: Tensor, moving: Tensor, stepSize: Tensor): void {
    const { tf, state } = this;
    const penalised = tf.add(gradient, tf.mul(state.decay, state.weights));
    const norm = tf.sqrt(tf.sum(tf.square(penalised), 1, true));
    const slope = tf.mul(penalised, tf.minimum(1, tf.div(state.clipNorm, norm)));
    const blend = (old: Tensor, fresh: Tensor, decay: number): Tensor =>
      tf.add(old, tf.mul(tf.sub(fresh, old), tf.mul(moving, 1 - decay)));
    const mean = blend(state.mean, slope, ADAM.meanDecay);
    const square = blend(state.square, tf.square(slope), ADAM.squareDecay);
    const step = tf.div(tf.mul(mean, stepSize), tf.add(tf.sqrt(square), ADAM.epsilon));
    this.change({ mean, square, weights: tf.sub(state.weights, step) });
  }

  private validate(runners: Runner[], pause: Pause): Promise<Float32Array> {
    const list = listSize(runners[0].entrant.network);
    const size = list * Math.ceil(VALIDATION_WIDTH / list);
    const sets = runners.map(({ entrant: { train, validation } }) => ({
      examples: validation ?? train,
      order: validation?.rows.map((_, sample) => sample) ?? new Int32Array(),
    }));
    const longest = sets.reduce((most, { order }) => Math.max(most, order.length), 0);
    return this.sumOverBatches(Math.ceil(longest / size), pause, (index) => {
      const picks = sets.map(({ examples, order }) => ({
        examples,
        samples: order.subarray(index * size, (index + 1) * size),
      }));
      return this.graph.losses(this.state.weights, this.data.batch(picks));
    });
  }
}
