import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

export async function generatePrismaClient(): Promise<void> {
  const generate = ['node_modules/prisma/build/index.js', 'generate', '--schema', 'libs/store/prisma'];
  // Generating needs no native engine, but Prisma downloads one unless this names a file that exists.
  const env = { ...process.env, CHECKPOINT_DISABLE: '1', PRISMA_SCHEMA_ENGINE_BINARY: process.execPath };
  await promisify(execFile)(process.execPath, generate, { env });
}
