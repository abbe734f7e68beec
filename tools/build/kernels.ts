import { basename, dirname } from 'node:path';
import asc from 'assemblyscript/asc';
import { glob } from 'tinyglobby';

// Relaxed SIMD stays off: results must be the same on every machine.
const FLAGS = ['-O3', '--enable', 'simd', '--runtime', 'stub', '--noAssert', '--use', 'abort='];
// AS112 takes a vector passed between two source files for one passed to JavaScript.
FLAGS.push('--disableWarning', '112');

/** Compiles each `libs/kernels/assembly/NAME/index.ts` to `dist/kernels/NAME.wasm`. */
export async function compileKernels(): Promise<void> {
  for (const entry of await glob('libs/kernels/assembly/*/index.ts')) {
    const outFile = `dist/kernels/${basename(dirname(entry))}.wasm`;
    const { error } = await asc.main([entry, '--outFile', outFile, ...FLAGS], { stderr: process.stderr });
    if (error) throw error;
  }
}
