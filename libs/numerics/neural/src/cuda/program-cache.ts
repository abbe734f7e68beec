import type { Executable } from '../xla/executable';
import type { ProgramShape } from './program-shape';

/** Each keeps about 10 MB of compiled code. A search over every topology and depth needs 16. */
const MOST_PROGRAMS = 24;

export interface CachedProgram {
  executable: Executable;
  /** How long a batch took in the latest call. It is unknown at first, so the call that compiles takes one batch. */
  batchMilliseconds: number;
}

/** The programs that were used last. Older ones are freed, so a worker's memory does not grow with the shapes it meets. */
export class ProgramCache {
  compilations = 0;
  private readonly programs = new Map<string, CachedProgram>();

  constructor(private readonly compile: (shape: ProgramShape) => Executable) {}

  /** Valid until the next call of this. */
  get(shape: ProgramShape): CachedProgram {
    const key = JSON.stringify(shape);
    let program = this.programs.get(key);
    if (!program) {
      program = { executable: this.compile(shape), batchMilliseconds: Infinity };
      this.compilations++;
    }
    // A map lists its keys in the order of their insertion, so the first is the one unused for longest.
    this.programs.delete(key);
    this.programs.set(key, program);
    if (this.programs.size > MOST_PROGRAMS) {
      const [[oldest, { executable }]] = this.programs;
      this.programs.delete(oldest);
      executable.close();
    }
    return program;
  }

  release(shape: ProgramShape): void {
    this.programs.get(JSON.stringify(shape))?.executable.release();
  }
}
