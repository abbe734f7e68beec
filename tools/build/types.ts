import { writeFile } from 'node:fs/promises';
import { nodeTool } from './node-tool';

/** Declarations for the package's entry points, with the workspace's aliases made relative. */
export async function emitTypes(): Promise<void> {
  await nodeTool('typescript/bin/tsc', ['--project', 'tsconfig.types.json']);
  await nodeTool('tsc-alias/dist/bin/index.js', ['--project', 'tsconfig.types.json']);
  // The declarations import without file extensions, which `nodenext` allows only in a CommonJS package.
  await writeFile('dist/types/package.json', '{ "type": "commonjs" }\n');
}
