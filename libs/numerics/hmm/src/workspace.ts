import { Refusal } from '@leadline/domain';
import { instantiate } from '@leadline/kernels';

type Kernel = (...addressesAndSizes: number[]) => number;
type KernelName =
  | 'firstFreeAddress'
  | 'expandFeatures'
  | 'projectFeatures'
  | 'accumulateMoments'
  | 'applyTails'
  | 'weighByTails'
  | 'exponentiate'
  | 'forward'
  | 'backward'
  | 'viterbi'
  | 'kimFilter'
  | 'kimScratchSize';
/** Documented where they are written, in `libs/numerics/kernels/assembly/hmm`. */
type Kernels = Record<KernelName, Kernel> & { memory: WebAssembly.Memory };

const PAGE_BYTES = 2 ** 16;
const MAX_BYTES = 2 ** 31 - PAGE_BYTES;
const MAX_IDLE_BYTES = 2 ** 26;

/** The kernels and their memory. Addresses are in bytes; `floats[address / 8]` is the number at one. */
export class Workspace {
  readonly kernels = instantiate('hmm') as Kernels;
  /** Replaced when the memory grows, so read it after allocating. */
  floats = new Float64Array(this.kernels.memory.buffer);
  private used = 0;

  /** Room for `count` numbers, all zero. */
  allocate(count: number): number {
    const address = Math.ceil(this.used / 64) * 64;
    const held = this.floats.byteLength;
    this.used = address + count * 8;
    if (this.used > MAX_BYTES) {
      throw new Refusal('This model needs more than 2 GB of memory. Use fewer rows, columns or states.');
    }
    this.floats.fill(0, address / 8, this.used / 8);
    if (this.used > held) {
      this.kernels.memory.grow(Math.ceil((this.used - held) / PAGE_BYTES));
      this.floats = new Float64Array(this.kernels.memory.buffer);
    }
    return address;
  }

  view(address: number, count: number): Float64Array {
    return this.floats.subarray(address / 8, address / 8 + count);
  }

  clear(address: number, count: number): void {
    this.floats.fill(0, address / 8, address / 8 + count);
  }

  integers(address: number, count: number): Int32Array {
    return new Int32Array(this.floats.buffer, address, count);
  }

  reset(): void {
    this.used = this.kernels.firstFreeAddress();
  }
}

let idle: Workspace | undefined;

/** Lends an empty workspace. A large one is dropped afterwards, since WebAssembly memory cannot shrink. */
export function withWorkspace<T>(work: (workspace: Workspace) => T): T {
  const workspace = idle ?? new Workspace();
  idle = undefined;
  workspace.reset();
  const result = work(workspace);
  if (workspace.floats.byteLength <= MAX_IDLE_BYTES) idle = workspace;
  return result;
}
