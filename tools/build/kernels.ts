import { basename, dirname } from 'node:path';
import asc from 'assemblyscript/asc';
import { glob } from 'tinyglobby';

// Relaxed SIMD stays off: results must be the same on every machine.
const FLAGS = ['-O3', '--enable', 'simd', '--runtime', 'stub', '--noAssert', '--use', 'abort='];

/** Compiles each `libs/kernels/assembly/NAME/index.ts` to `dist/kernels/NAME.wasm`. */
export async function compileKernels(): Promise<void> {
  for (const entry of await glob('libs/kernels/assembly/*/index.ts')) {
    const outFile = `dist/kernels/${basename(dirname(entry))}.wasm`;
    const { error } = await asc.main([entry, '--outFile', outFile, ...FLAGS], { stderr: process.stderr });
    if (error) throw error;
  }
}
