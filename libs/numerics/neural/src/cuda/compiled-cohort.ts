import type { Cohort, PreparedMember, EpochOutcome, EpochPlan, Pause } from '../engine';
import { computeLayout } from '../layout';
import { stepCount, type Network } from '../network';
import { decayRates, thresholdShares, type Examples } from '../objective';
import { allocateInput, type Numbers } from '../xla/executable';
import { CARRIED, inputTypes, type InputName, type ProgramShape } from './program-shape';
import { FeatureTable } from './feature-table';
import { resizeInputs } from './padded-weights';
import type { ProgramCache } from './program-cache';

/** A call cannot be interrupted, so an epoch that would take longer than this is made in several. */
const CALL_MILLISECONDS = 1000;

/** What the host keeps of a member between epochs, and gives to whichever lane it trains in next. */
type MemberState = Record<(typeof STATE)[number], Float32Array>;
const STATE = ['weights', 'mean', 'square', 'decay', 'clipNorm', 'shares'] as const;
const UPDATED = ['weights', 'mean', 'square'] as const;

interface Lane {
  place: number;
  member: PreparedMember;
  plan: EpochPlan;
}

/**
 * Members of one shape. Each epoch deals those that have not finished to the lanes of one compiled program, in as many
 * turns as that takes. Lanes that are left over, and batches past a member's last, are masked.
 */
export class CompiledCohort implements Cohort {
  private readonly inputs: Record<InputName, Numbers>;
  private readonly states: MemberState[];
  private readonly table: FeatureTable;

  constructor(
    private readonly programs: ProgramCache,
    private readonly shape: ProgramShape,
    private readonly members: PreparedMember[],
  ) {
    const arrays = Object.entries(inputTypes(shape)).map(([name, type]) => [name, allocateInput(type)]);
    this.inputs = Object.fromEntries(arrays) as Record<InputName, Numbers>;
    this.table = new FeatureTable(members);
    this.table.copyTo(this.inputs.features, shape.network.inputs);

    const layout = computeLayout(shape.network);
    const penalties = new Set(members.map(({ training }) => training.l2));
    const decays = new Map([...penalties].map((l2) => [l2, decayRates(layout, l2)]));
    this.states = members.map(({ network, training, initialWeights }) => ({
      weights: resizeInputs(initialWeights.slice(), network, shape.network),
      mean: new Float32Array(layout.size),
      square: new Float32Array(layout.size),
      decay: decays.get(training.l2) as Float32Array,
      clipNorm: Float32Array.of(training.clipNorm ?? Infinity),
      shares: thresholdShares(network),
    }));
  }

  async runEpoch(plans: (EpochPlan | undefined)[], pause: Pause): Promise<(EpochOutcome | undefined)[]> {
    const { shape, inputs } = this;
    const outcomes = plans.map((): EpochOutcome | undefined => undefined);
    const waiting = plans.flatMap((plan, place) => (plan ? [{ place, member: this.members[place], plan }] : []));
    while (waiting.length > 0) {
      const lanes = waiting.splice(0, shape.lanes);
      await this.runTurn(lanes, pause);
      for (const [lane, { place, member }] of lanes.entries()) {
        const { train, validation, network } = member;
        outcomes[place] = {
          losses: {
            training: inputs.trainingLoss[lane] / train.rows.length,
            validation: validation && inputs.validationLoss[lane] / validation.rows.length,
          },
          weights: resizeInputs(this.states[place].weights, shape.network, network),
        };
      }
    }
    return outcomes;
  }

  close(): void {
    this.programs.release(this.shape);
  }

  /** Takes as many members as there are lanes through an epoch. */
  private async runTurn(lanes: Lane[], pause: Pause): Promise<void> {
    const { inputs, shape } = this;
    for (const name of STATE) {
      lanes.forEach(({ place }, lane) =>
        inputs[name].set(this.states[place][name], lane * this.states[0][name].length),
      );
    }
    inputs.trainingLoss.fill(0);
    inputs.validationLoss.fill(0);

    const mostBatches = (count: (member: PreparedMember) => number): number =>
      lanes.reduce((most, { member }) => Math.max(most, Math.ceil(count(member) / shape.width)), 0);
    const trainingEnd = mostBatches(({ train }) => train.rows.length);
    const end = trainingEnd + mostBatches(({ validation }) => validation?.rows.length ?? 0);
    for (let first = 0; first < end;) {
      await pause();
      first += this.call(lanes, first, trainingEnd, end);
    }

    const size = this.states[0].weights.length;
    for (const name of UPDATED) {
      lanes.forEach(({ place }, lane) =>
        this.states[place][name].set(inputs[name].subarray(lane * size, (lane + 1) * size)),
      );
    }
  }

  /** Runs the epoch's batches from `first` on, and returns how many it took. */
  private call(lanes: Lane[], first: number, trainingEnd: number, end: number): number {
    const { inputs, shape } = this;
    const program = this.programs.get(shape);
    const affordable = Math.max(1, Math.floor(CALL_MILLISECONDS / program.batchMilliseconds));
    const count = Math.min(end - first, shape.capacity, affordable);
    const training = Math.max(0, Math.min(count, trainingEnd - first));
    inputs.trainingEnd[0] = training;
    inputs.validationEnd[0] = count;

    // Empty lanes keep whatever they held last. No lane reads another, and their results are ignored.
    for (const [lane, { member, plan }] of lanes.entries()) {
      const { network, train, validation } = member;
      const slot = lane * shape.capacity;
      this.writeBatches(slot, network, train, first, training, plan.order);
      if (validation)
        this.writeBatches(slot + training, network, validation, first + training - trainingEnd, count - training);
      for (let batch = 0; batch < training; batch++) {
        const samples = Math.min(shape.width, train.rows.length - (first + batch) * shape.width);
        inputs.perSample[slot + batch] = samples > 0 ? 1 / samples : 0;
        inputs.stepSizes[slot + batch] = samples > 0 ? plan.stepSizes[first + batch] : 0;
      }
    }

    const started = performance.now();
    const outputs = program.executable.run(Object.values(inputs));
    const milliseconds = (performance.now() - started) / count;
    // The first call says nothing of the speed, since it compiles.
    program.batchMilliseconds = program.batchMilliseconds === Infinity ? CALL_MILLISECONDS : milliseconds;
    CARRIED.forEach((name, at) => inputs[name].set(outputs[at]));
    return count;
  }

  /** Writes `count` batches of the examples from their `first`, in the given order or their own, from `slot` on. */
  private writeBatches(
    slot: number,
    network: Network,
    examples: Examples,
    first: number,
    count: number,
    order?: Int32Array,
  ): void {
    const { width } = this.shape;
    const { starts, targets, importance } = this.inputs;
    const { rows, targets: ownTargets, importance: ownImportance } = examples;
    const toStart = this.table.place(examples.features, network.inputs) - stepCount(network) + 1;
    const last = Math.min(rows.length, (first + count) * width);
    let at = slot * width;
    for (let position = first * width; position < last; position++, at++) {
      const sample = order ? order[position] : position;
      starts[at] = toStart + rows[sample];
      targets[at] = ownTargets[sample];
      importance[at] = ownImportance[sample];
    }
    // Padding reads a real window, because another row might hold NaN, which a weight of 0 would not cancel.
    const end = (slot + count) * width;
    starts.fill(toStart + rows[0], at, end);
    targets.fill(0, at, end);
    importance.fill(0, at, end);
  }
}
