import { basename, dirname } from 'node:path';
import { glob } from 'tinyglobby';
import { nodeTool } from './node-tool';

// Relaxed SIMD stays off: results must be the same on every machine.
const FLAGS = ['-O3', '--enable', 'simd', '--runtime', 'stub', '--noAssert', '--use', 'abort='];
// AS112 takes a vector passed between two source files for one passed to JavaScript.
FLAGS.push('--disableWarning', '112');

/** Compiles each `libs/numerics/kernels/assembly/NAME/index.ts` to `dist/kernels/NAME.wasm`. */
export async function compileKernels(): Promise<void> {
  // Importing the compiler would add AssemblyScript's global types to the whole workspace.
  const compile = (entry: string): Promise<unknown> =>
    nodeTool('assemblyscript/bin/asc.js', [
      entry,
      '--outFile',
      `dist/kernels/${basename(dirname(entry))}.wasm`,
      ...FLAGS,
    ]);
  await Promise.all((await glob('libs/numerics/kernels/assembly/*/index.ts')).map(compile));
}
