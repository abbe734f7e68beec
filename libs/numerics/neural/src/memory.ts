import { totalmem } from 'node:os';
import { Refusal } from '@leadline/domain';
import { computeLayout } from './layout';
import type { Member } from './network';

/** Trained weights are copied several times on their way between threads and into a store. */
const WEIGHTS_SHARE_OF_MEMORY = 1 / 8;

/** The machine's memory, or the container's limit if that is less. */
export function machineBytes(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity);
}

/** Refuses members whose trained weights would together take more than their share of memory, or than `mostBytes`. */
export function checkPopulationFits(members: Member[], mostBytes = Infinity): void {
  const bytes = members.reduce((sum, { network }) => sum + 4 * computeLayout(network).size, 0);
  const limit = Math.min(mostBytes, WEIGHTS_SHARE_OF_MEMORY * machineBytes());
  if (bytes <= limit) return;
  throw new Refusal(
    `The weights of these ${members.length} networks need ${describeBytes(bytes)} of memory, and the limit is ` +
      `${describeBytes(limit)}. Use fewer seeds or search candidates, or narrower layers.`,
  );
}

/** Refuses a member that an engine could not train even alone. */
export function checkMemberFits(bytes: number, limit: number): void {
  if (bytes <= limit) return;
  throw new Refusal(
    `One network and its samples need about ${describeBytes(bytes)} of memory, and the limit is ` +
      `${describeBytes(limit)}. Use fewer steps, narrower layers or a smaller batch.`,
  );
}

function describeBytes(bytes: number): string {
  return bytes >= 2 ** 30 ? `${(bytes / 2 ** 30).toFixed(1)} GiB` : `${Math.ceil(bytes / 2 ** 20)} MiB`;
}
