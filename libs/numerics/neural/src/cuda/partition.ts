import { computeLayout } from '../layout';
import { checkMemberFits } from '../memory';
import { batchSize, listSize, outputCount, stepCount, type Member, type Network } from '../network';
import type { ProgramShape } from './program-shape';
import { FeatureTable } from './feature-table';

/** How programs are sized for a device. */
export interface Tuning {
  /** The most that a cohort may take: half for its data, and half for the tensors of a step. */
  memoryBytes: number;
  /** Members are put side by side until the tensors of a step take this much. More would be no faster. */
  stepBytes: number;
  /** A masked lane costs as much as a working one, so more lanes waste more as members stop early. */
  mostLanes: number;
  /** An LSTM's steps in each round of its time loop. */
  unroll: number;
}

/** The numbers alive at the peak of a step: for each weight, and for each sample's units, written out or in a loop. */
const COPIES = { weight: 12, unit: 16, loopedUnit: 8 };
/** A member's start, best weights, current weights and two moments stay on the host between calls. */
const HOST_COPIES = 5;
/** The samples that one call can take, over all its batches and lanes. */
const CALL_SAMPLES = { least: 2 ** 13, most: 2 ** 22 };
const LEAST_FEATURE_VALUES = 2 ** 18;

/** Groups members that can share a program, then splits each group until its data fits in memory. */
export function partition(members: Member[], tuning: Tuning): number[][] {
  const groups = new Map<string, number[]>();
  for (const [index, member] of members.entries()) {
    const key = JSON.stringify([commonNetwork(member.network, 0), batchSize(member)]);
    const group = groups.get(key) ?? [];
    group.push(index);
    groups.set(key, group);
  }
  // A call lasts as long as its longest member, so similar lengths go together.
  const longestFirst = (a: number, b: number): number => members[b].train.rows.length - members[a].train.rows.length;
  return [...groups.values()].flatMap((group) => splitByMemory(group.sort(longestFirst), members, tuning));
}

/** Every size is rounded up to one of a few, so that the next refit or job finds its program already compiled. */
export function programShape(members: Member[], tuning: Tuning): ProgramShape {
  const { network, width } = commonSizes(members);
  const budget = Math.min(tuning.stepBytes, tuning.memoryBytes / 2);
  const mostLanes = powerBelow(Math.min(tuning.mostLanes, budget / laneBytes(network, width, tuning)));
  const lanes = roundUpLanes(members.length / Math.ceil(members.length / mostLanes));

  const batches = (count = 0): number => Math.ceil(count / width);
  const epochBatches =
    largest(members, ({ train }) => batches(train.rows.length)) +
    largest(members, ({ validation }) => batches(validation?.rows.length));
  const capacity = Math.min(
    powerAbove(Math.max(epochBatches, CALL_SAMPLES.least / (lanes * width))),
    powerBelow(CALL_SAMPLES.most / (lanes * width)),
  );
  const { rows } = new FeatureTable(members);
  return {
    network,
    lanes,
    width,
    capacity,
    rows: powerAbove(Math.max(rows, LEAST_FEATURE_VALUES / network.inputs)),
    validates: members.some(({ validation }) => validation),
    clips: members.some(({ training }) => training.clipNorm !== undefined),
    unroll: Math.min(tuning.unroll, stepCount(network)),
  };
}

/** The network without what may differ within a cohort: its loss weights and its number of inputs. */
function commonNetwork(network: Network, inputs: number): Network {
  const { body, head } = network;
  const { hidden } = body;
  const activation = (body.type !== 'lstm' && body.activation) || 'tanh';
  return {
    inputs,
    body: {
      lstm: { type: 'lstm' as const, hidden, steps: stepCount(network) },
      perceptron: { type: 'perceptron' as const, hidden, activation },
      modular: { type: 'modular' as const, hidden, activation, topology: 'topology' in body ? body.topology : 1 },
    }[body.type],
    head:
      'classes' in head
        ? { type: head.type, classes: head.classes }
        : head.type === 'listwise'
          ? { type: head.type, listSize: head.listSize }
          : { type: head.type },
  };
}

function commonSizes(members: Member[]): Pick<ProgramShape, 'network' | 'width'> {
  const [first] = members;
  const inputs = largest(members, ({ network }) => network.inputs);
  const list = listSize(first.network);
  const longest = largest(members, ({ train }) => train.rows.length);
  // A batch size above the number of samples asks for one batch of them all.
  const width = Math.min(batchSize(first), list * powerAbove(longest / list));
  return { network: commonNetwork(first.network, inputs), width };
}

function laneBytes(network: Network, width: number, { unroll }: Tuning): number {
  const { blocks, size } = computeLayout(network);
  const units = blocks.reduce((sum, count) => sum + count, outputCount(network));
  const steps = stepCount(network);
  const writtenOut = Math.min(steps, unroll);
  const unitCopies = COPIES.unit * writtenOut + COPIES.loopedUnit * Math.ceil(steps / writtenOut - 1);
  return 4 * (COPIES.weight * size + unitCopies * units * width);
}

function splitByMemory(group: number[], members: Member[], tuning: Tuning): number[][] {
  const { network, width } = commonSizes(group.map((index) => members[index]));
  const stateBytes = 4 * HOST_COPIES * computeLayout(network).size;
  // Rounding the table up may double it.
  const dataBytes = (count: number, { rows }: FeatureTable): number => count * stateBytes + 8 * rows * network.inputs;
  const alone = largest(group, (index) => dataBytes(1, new FeatureTable([members[index]])));
  checkMemberFits(2 * Math.max(alone, laneBytes(network, width, tuning)), tuning.memoryBytes);

  const cohorts: number[][] = [[]];
  let table = new FeatureTable();
  for (const index of group) {
    table.add(members[index]);
    if (dataBytes(cohorts[cohorts.length - 1].length + 1, table) > tuning.memoryBytes / 2) {
      cohorts.push([]);
      table = new FeatureTable([members[index]]);
    }
    cohorts[cohorts.length - 1].push(index);
  }
  return cohorts;
}

function largest<Item>(items: Item[], measure: (item: Item) => number): number {
  return items.reduce((most, item) => Math.max(most, measure(item)), 0);
}

const powerAbove = (count: number): number => 2 ** Math.max(0, Math.ceil(Math.log2(count)));
const powerBelow = (count: number): number => 2 ** Math.max(0, Math.floor(Math.log2(count)));

/** Up to one of 1, 2, 3, 4, 6, 8, 12, 16 and so on, since an empty lane costs as much as a full one. */
function roundUpLanes(count: number): number {
  const power = powerAbove(count);
  return power >= 4 && count <= 0.75 * power ? 0.75 * power : power;
}
