import { setFlagsFromString } from 'node:v8';
import { Refusal } from '@leadline/domain';
import { instantiate } from '@leadline/kernels';

type KernelName =
  | 'gather'
  | 'gatherValues'
  | 'clear'
  | 'pack'
  | 'product'
  | 'weightGradient'
  | 'wideWeightGradient'
  | 'wideScratchBytes'
  | 'activate'
  | 'activationGradient'
  | 'lstmForward'
  | 'lstmBackward'
  | 'squaredLoss'
  | 'thresholdLoss'
  | 'listLoss'
  | 'spreadThresholds'
  | 'spreadGradient'
  | 'readOutputs'
  | 'adam';

/** The exports of `libs/numerics/kernels/assembly/neural`, where their arguments are described. */
export type Kernels = Record<KernelName, (...parameters: number[]) => number> & {
  memory: WebAssembly.Memory;
  heapStart(): number;
};

const PAGE = 65536;
const CACHE_LINE = 64;
export const MOST_BYTES = 2 ** 31;
/** WebAssembly memory never shrinks, so an instance that grew past this is dropped after use. */
const MOST_IDLE_BYTES = 2 ** 26;

let idle: Kernels | undefined;

/**
 * On x64, V8 can run a pair of WebAssembly's 128-bit operations as one of 256 bits, which changes no result. The flag is
 * experimental and covers the whole process. So it is set only on Node 22, where it rewrites no kernel but these, whose
 * bits a test compares. Node 24 would rewrite the regime models' kernels too.
 */
const WIDENS_VECTORS = process.arch === 'x64' && process.versions.node.startsWith('22.');

function loadKernels(): Kernels {
  if (WIDENS_VECTORS) setFlagsFromString('--experimental-wasm-revectorize');
  return instantiate('neural') as unknown as Kernels;
}

/** The kernels, and their memory for the length of one job. */
export class Arena {
  readonly kernels = idle ?? loadKernels();
  private top = this.kernels.heapStart();

  constructor() {
    idle = undefined;
  }

  /** The address of `count` zeros of four bytes each. */
  allocate(count: number): number {
    const { memory } = this.kernels;
    const start = Math.ceil(this.top / CACHE_LINE) * CACHE_LINE;
    // Kernels read, and may rewrite unchanged, the rest of an array's last vectors.
    this.top = start + 4 * count + 2 * CACHE_LINE;
    if (this.top > MOST_BYTES) throw new Refusal('One network and its samples need more than the limit of 2 GiB');
    const missing = this.top - memory.buffer.byteLength;
    if (missing > 0) memory.grow(Math.ceil(missing / PAGE));
    new Uint8Array(memory.buffer).fill(0, start, this.top);
    return start;
  }

  store(values: Float32Array | Int32Array): number {
    const address = this.allocate(values.length);
    this.write(address, values);
    return address;
  }

  write(address: number, values: Float32Array | Int32Array): void {
    const View = values instanceof Int32Array ? Int32Array : Float32Array;
    new View(this.kernels.memory.buffer, address, values.length).set(values);
  }

  /** Valid until the next allocation. */
  floats(address: number, count: number): Float32Array {
    return new Float32Array(this.kernels.memory.buffer, address, count);
  }

  release(): void {
    if (this.kernels.memory.buffer.byteLength <= MOST_IDLE_BYTES) idle = this.kernels;
  }
}
