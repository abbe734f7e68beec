import { nodeTool } from './node-tool';

export function generatePrismaClient(): Promise<void> {
  // Generating needs no native engine, but Prisma downloads one unless this names a file that exists.
  const env = { CHECKPOINT_DISABLE: '1', PRISMA_SCHEMA_ENGINE_BINARY: process.execPath };
  return nodeTool('prisma/build/index.js', ['generate', '--schema', 'libs/platform/store/prisma'], env);
}
