import { seededRandom, type Random } from '@leadline/domain';
import { AdamClock } from './adam';
import type { PreparedMember, EpochOutcome, EpochPlan } from './engine';
import { initialWeights } from './initial-weights';
import { computeLayout } from './layout';
import { batchSize, listSize, type Member, type TrainedMember } from './network';
import { baseline, prepareExamples } from './objective';
import { shuffleLists } from './shuffle';

/** Adam's steps are bounded, so a fit can blow up and stay finite. This many times a constant's loss counts as that. */
const BLOW_UP = 100;

/** One member's course through training: what each epoch is to do, when to stop, and which weights to keep. */
export class Fit {
  readonly member: PreparedMember;
  epochs = 0;
  private readonly random: Random;
  private readonly order: Int32Array;
  private readonly clock = new AdamClock();
  private readonly curves: TrainedMember['curves'] = { training: [], validation: [] };
  private readonly blownUpLoss: number;
  private readonly kept: { weights: Float32Array; trainingLoss: number };
  private best = { loss: Infinity, epoch: 0 };
  private learningRate: number;
  private lastCut = 0;
  private overflowed = false;

  constructor(member: Member) {
    const { network } = member;
    const train = prepareExamples(network, member.train);
    const constant = baseline(network, train);
    this.random = seededRandom(member.seed);
    this.member = {
      ...member,
      train,
      validation: member.validation && prepareExamples(network, member.validation),
      initialWeights: initialWeights(computeLayout(network), constant.outputs, this.random),
    };
    this.order = train.rows.map((_, sample) => sample);
    this.blownUpLoss = BLOW_UP * (1 + constant.loss);
    this.kept = { weights: this.member.initialWeights.slice(), trainingLoss: Infinity };
    this.learningRate = member.training.learningRate;
  }

  get finished(): boolean {
    const { epochs, patience = Infinity } = this.member.training;
    return this.overflowed || this.epochs >= epochs || this.epochs - this.best.epoch >= patience;
  }

  planEpoch(): EpochPlan {
    const batches = Math.ceil(this.order.length / batchSize(this.member));
    if (batches > 1) shuffleLists(this.order, listSize(this.member.network), this.random.integer(2 ** 32));
    return { order: this.order, stepSizes: this.clock.stepSizes(this.learningRate, batches) };
  }

  /** Returns whether the epoch's numbers were finite. */
  record({ losses, weights }: EpochOutcome): boolean {
    this.epochs++;
    const watched = losses.validation ?? losses.training;
    this.overflowed = !Number.isFinite(losses.training + watched) || !allFinite(weights);
    if (this.overflowed) return false;

    this.curves.training.push(losses.training);
    if (losses.validation !== undefined) this.curves.validation.push(losses.validation);
    if (watched < this.best.loss) this.best = { loss: watched, epoch: this.epochs };
    const { keep = this.member.validation ? 'best' : 'last' } = this.member.training;
    if (keep === 'last' || this.best.epoch === this.epochs) {
      this.kept.weights.set(weights);
      this.kept.trainingLoss = losses.training;
    }
    this.cutRateOnPlateau();
    return true;
  }

  result(): TrainedMember {
    const worst = Math.max(this.kept.trainingLoss, ...this.curves.training.slice(-1));
    const diverged = this.overflowed || worst > this.blownUpLoss;
    return {
      weights: diverged ? this.kept.weights.fill(NaN) : this.kept.weights,
      status: diverged ? 'diverged' : 'trained',
      epochs: this.epochs,
      bestEpoch: this.best.epoch,
      curves: this.curves,
    };
  }

  private cutRateOnPlateau(): void {
    const { plateau } = this.member.training;
    if (!plateau || this.epochs - Math.max(this.best.epoch, this.lastCut) < plateau.patience) return;
    this.learningRate = Math.min(this.learningRate, Math.max(plateau.minimum, this.learningRate * plateau.factor));
    this.lastCut = this.epochs;
  }
}

/** It runs for every member after every epoch, and `every` takes several times as long. */
function allFinite(values: Float32Array): boolean {
  for (let index = 0; index < values.length; index++) if (!Number.isFinite(values[index])) return false;
  return true;
}
