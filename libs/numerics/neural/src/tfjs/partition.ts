import { layoutOf } from '../layout';
import { batchSize, listSize, stepCount, type Member } from '../network';
import { thresholdShares } from '../objective';
import { VALIDATION_WIDTH } from './tensor-cohort';

/** The numbers alive at the peak of a step, for each unit of each sample at each time step, and for each weight. */
const COPIES = { unit: 48, weight: 24 };

/** Groups members that can share operations, then splits each group until its tensors fit in `memoryBytes`. */
export function partition(members: Member[], memoryBytes: number): number[][] {
  const groups = new Map<string, number[]>();
  for (const [index, member] of members.entries()) {
    const key = shapeOf(member);
    const group = groups.get(key) ?? [];
    group.push(index);
    groups.set(key, group);
  }
  // An epoch lasts as long as its cohort's longest member, so similar lengths go together.
  const byLength = (a: number, b: number): number => members[a].train.rows.length - members[b].train.rows.length;
  return [...groups.values()].flatMap((group) => split(group.sort(byLength), members, memoryBytes));
}

function shapeOf(member: Member): string {
  const { network } = member;
  const head = [network.head.type, listSize(network), ...thresholdShares(network)];
  return JSON.stringify([layoutOf(network), stepCount(network), head, batchSize(member)]);
}

function split(group: number[], members: Member[], memoryBytes: number): number[][] {
  const cohorts: number[][] = [];
  let [count, data] = [0, 0];
  let stored = new Set<Float32Array>();
  for (const index of group) {
    const member = members[index];
    // Everyone's batch is padded to that of the newest member, which is the longest.
    if (count === 0 || (count + 1) * workingBytes(member) + data + dataBytes(member, stored) > memoryBytes) {
      cohorts.push([]);
      [count, data, stored] = [0, 0, new Set()];
    }
    cohorts[cohorts.length - 1].push(index);
    count++;
    data += dataBytes(member, stored);
    stored.add(member.train.features).add((member.validation ?? member.train).features);
  }
  return cohorts;
}

function workingBytes(member: Member): number {
  const { network, train } = member;
  const { blocks, gaps, size } = layoutOf(network);
  const units = blocks.reduce((sum, width) => sum + width, gaps.count);
  // Validation keeps no gradients, so it needs half as much for each sample.
  const width = Math.max(Math.min(batchSize(member), train.rows.length), VALIDATION_WIDTH / 2);
  return 4 * (COPIES.unit * units * width * stepCount(network) + COPIES.weight * size);
}

function dataBytes({ train, validation }: Member, stored: Set<Float32Array>): number {
  const sets = validation ? [train, validation] : [train];
  const fresh = [...new Set(sets.map(({ features }) => features))].filter((features) => !stored.has(features));
  return (
    fresh.reduce((sum, features) => sum + features.byteLength, 0) +
    sets.reduce((sum, { rows }) => sum + 2 * rows.byteLength, 0)
  );
}
