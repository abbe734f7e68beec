import { nodeTool } from './node-tool';

/** Declarations for the package's entry points, with the workspace's aliases made relative. */
export async function emitTypes(): Promise<void> {
  await nodeTool('typescript/bin/tsc', ['--project', 'tsconfig.types.json']);
  await nodeTool('tsc-alias/dist/bin/index.js', ['--project', 'tsconfig.types.json', '--resolve-full-paths']);
}
