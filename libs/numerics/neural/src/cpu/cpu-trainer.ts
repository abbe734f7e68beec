import { ADAM } from '../adam';
import type { PreparedMember, EpochOutcome, EpochPlan, Pause } from '../engine';
import { batchSize, stepCount } from '../network';
import { decayRates, thresholdShares, type Examples } from '../objective';
import type { Arena } from './arena';
import { CpuNetwork, type StoredSamples } from './cpu-network';

/** In weights times the rows that they meet. This many take some tens of milliseconds. */
const WORK_BETWEEN_PAUSES = 2 ** 26;

interface StoredExamples extends StoredSamples {
  targets: number;
  importance: number;
  order: number;
  count: number;
}

/** Trains one member. Everything is allocated here, and nothing while a batch runs. */
export class CpuTrainer {
  private readonly net: CpuNetwork;
  private readonly train: StoredExamples;
  private readonly validation?: StoredExamples;
  private readonly addresses: Record<
    'gradient' | 'mean' | 'square' | 'decay' | 'shares' | 'targets' | 'importance' | 'scratch',
    number
  >;

  constructor(
    private readonly arena: Arena,
    private readonly member: PreparedMember,
  ) {
    const { network, training, train, validation } = member;
    this.net = new CpuNetwork(arena, network, member.initialWeights);
    this.train = this.storeExamples(train);
    this.validation = validation && this.storeExamples(validation);
    const { layout, sheet } = this.net;
    this.addresses = {
      gradient: arena.allocate(layout.size),
      mean: arena.allocate(layout.size),
      square: arena.allocate(layout.size),
      decay: arena.store(decayRates(layout, training.l2)),
      shares: arena.store(thresholdShares(network)),
      targets: arena.allocate(sheet.chunk),
      importance: arena.allocate(sheet.chunk),
      scratch: arena.allocate(this.net.scratchBytes / 4),
    };
  }

  async runEpoch({ order, stepSizes }: EpochPlan, pause: Pause): Promise<EpochOutcome> {
    const { train, validation, net } = this;
    const size = batchSize(this.member);
    const batchWork = net.layout.size * stepCount(this.member.network) * size;
    const batchesBetweenPauses = Math.ceil(WORK_BETWEEN_PAUSES / batchWork);
    this.arena.write(train.order, order);
    let total = 0;
    for (let batch = 0; batch < stepSizes.length; batch++) {
      const [start, end] = [batch * size, Math.min(train.count, (batch + 1) * size)];
      total += this.pass(train, start, end, true) * (end - start);
      this.update(stepSizes[batch]);
      if ((batch + 1) % batchesBetweenPauses === 0) await pause();
    }
    return {
      losses: {
        training: total / train.count,
        validation: validation && this.pass(validation, 0, validation.count, false),
      },
      weights: this.arena.floats(net.weights, net.layout.size),
    };
  }

  /** The mean loss over all training samples and its gradient, without an update. */
  lossAndGradient(): { loss: number; gradient: Float32Array } {
    const loss = this.pass(this.train, 0, this.train.count, true);
    const accumulated = this.arena.floats(this.addresses.gradient, this.net.layout.size);
    const gradient = accumulated.slice();
    accumulated.fill(0);
    return { loss, gradient };
  }

  private storeExamples(examples: Examples): StoredExamples {
    return {
      ...this.net.storeSamples(examples),
      targets: this.arena.store(examples.targets),
      importance: this.arena.store(examples.importance),
      order: this.arena.store(examples.rows.map((_, sample) => sample)),
      count: examples.rows.length,
    };
  }

  /** The mean loss of the samples from `start` to `end` in the stored order. */
  private pass(examples: StoredExamples, start: number, end: number, learn: boolean): number {
    const { net, addresses } = this;
    const { kernels } = this.arena;
    let loss = 0;
    for (let first = start; first < end; first += net.sheet.chunk) {
      const count = Math.min(net.sheet.chunk, end - first);
      const order = examples.order + 4 * first;
      net.forward(examples, order, count);
      kernels.gatherValues(addresses.targets, examples.targets, order, count, 1);
      kernels.gatherValues(addresses.importance, examples.importance, order, count, 1 / (end - start));
      loss += this.chunkLoss(count);
      if (learn) net.backward(addresses.gradient, addresses.scratch);
    }
    return loss;
  }

  private chunkLoss(count: number): number {
    const { kernels } = this.arena;
    const { logits, outputs, sheet } = this.net;
    const { toGradient, stride } = sheet;
    const { targets, importance, shares } = this.addresses;
    const { head } = this.member.network;
    switch (head.type) {
      case 'regression':
        return kernels.squaredLoss(logits, toGradient, stride, targets, importance, count);
      case 'listwise':
        return kernels.listLoss(logits, toGradient, stride, targets, importance, count, head.listSize);
      default:
        return kernels.thresholdLoss(logits, toGradient, stride, targets, importance, count, shares, outputs);
    }
  }

  private update(stepSize: number): void {
    const { weights, layout } = this.net;
    const { gradient, mean, square, decay } = this.addresses;
    const { meanDecay, squareDecay, epsilon } = ADAM;
    const { clipNorm = Infinity } = this.member.training;
    const { adam } = this.arena.kernels;
    adam(weights, gradient, mean, square, decay, layout.size, clipNorm, stepSize, meanDecay, squareDecay, epsilon);
    this.net.repack();
  }
}
