import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { feedSchema } from '@leadline/domain';
import { packagePath } from '@leadline/runtime';
import { strategySchema } from '@leadline/strategy';
import { z } from 'zod';

/** The first line of a YAML file, by which editors find its schema. */
export function schemaComment(kind: 'feed' | 'strategy'): string {
  return `# yaml-language-server: $schema=../schemas/${kind}.json`;
}

function toJsonSchema(schema: z.ZodType): string {
  return `${JSON.stringify(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any', target: 'draft-7' }), null, 2)}\n`;
}

/** Returns the paths written, relative to the workspace. */
export async function writeSchemas(workspace: string): Promise<string[]> {
  const files = Object.entries({
    'schemas/feed.json': toJsonSchema(feedSchema),
    'schemas/strategy.json': toJsonSchema(strategySchema),
    'schemas/connector.ts': await readFile(packagePath('libs/platform/feeds/src/connectors/connector.ts'), 'utf8'),
  });
  await mkdir(join(workspace, 'schemas'), { recursive: true });
  for (const [path, text] of files) await writeFile(join(workspace, path), text);
  return files.map(([path]) => path);
}
